import { afterAll, beforeAll, describe, it } from 'vitest';
import { listBackends, openBackend } from '../../electron/engine/backends.ts';
import { instructionSets, openCpu } from '../../electron/engine/native/native-backend.ts';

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

/** Declares `body(device)` for each backend, and for each of the CPU's instruction sets. `device()` is open in tests. */
export function describeOnDevices(title, body) {
  const declare = (open) => {
    let backend;
    beforeAll(() => {
      backend = open();
    });
    afterAll(() => backend.close());
    body(() => backend);
  };
  describeOnBackends(title, (name) => {
    if (name !== 'cpu') return declare(() => openBackend({ backend: name }).backend);
    for (const [isa, label] of Object.entries(instructionSets)) {
      const probe = openCpu({ isa });
      probe.close();
      if (probe.device.includes(`${label})`)) describe(label, () => declare(() => openCpu({ isa })));
      else it.skip(`${label}: not available here`, () => {});
    }
  });
}
