import { renameSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

/** What Windows and its network shares answer while a scanner or another reader has the file open. */
const PASSING_REFUSALS = ['EPERM', 'EACCES', 'EBUSY'];
/** The wait holds up its thread, and the main one also serves the window. */
const PATIENCE_MS = isMainThread ? 1000 : 5000;

/** Every rename goes through here, so that a refusal that lasts only a moment fails nothing. */
export function renamePatiently(from: string, to: string): void {
  for (let waited = 0, pause = 10; ; waited += pause, pause = Math.min(2 * pause, 200)) {
    try {
      return renameSync(from, to);
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException;
      if (!PASSING_REFUSALS.includes(code) || waited >= PATIENCE_MS) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
    }
  }
}
