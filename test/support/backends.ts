import { describe, it } from 'vitest';
import { listBackends } from '../../electron/engine/backends.ts';

const wanted = process.env.WEFT_TEST_BACKENDS?.split(',');
const backends = listBackends().filter(({ name }) => wanted?.includes(name) ?? true);

/**
 * Declares `body(name)` once for each backend. One that this machine lacks is reported as skipped, with the
 * reason, unless WEFT_TEST_BACKENDS names it: then it fails.
 */
export function describeOnBackends(title, body) {
  for (const { name, available, reason } of backends) {
    if (available || wanted) describe(`${title} on ${name}`, () => body(name));
    else it.skip(`${title} on ${name}: not available here (${reason})`, () => {});
  }
}
