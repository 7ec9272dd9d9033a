import assert from 'node:assert/strict';
import { availableParallelism } from 'node:os';

/**
 * Begins to count this process's processor time, which a busy machine does not lengthen. The function returned checks
 * that the work since then would fit in `seconds` on `threads` cores.
 */
export function meterProcessorTime(threads = availableParallelism()) {
  const before = process.cpuUsage();
  return (seconds) => {
    const { user, system } = process.cpuUsage(before);
    const used = (user + system) / 1e6;
    assert.ok(
      used < seconds * threads,
      `${used} s of processor time is over ${seconds} s on ${threads} cores`,
    );
  };
}
