// Checking a whole array first would cost as much as the graph, so a step checks what it reads.
import { InputError } from '../../common/errors.ts';
import type { GpuArray } from '../runtime/gpu-array.ts';
import type { Gpu, Scratch } from '../runtime/gpu.ts';

export const faults = {
  node: 'A node is out of range',
  types: '`types` must be from 0 to below `typeCount`, and ascend within each row',
  range: "A range must lie within its node's list, and hold fewer than 2^31 entries",
  left_out: '`leaveOut` must list entries of the matrix in strictly ascending order',
  repeat: 'A seed or a known node is listed twice',
  too_many: 'A hop cannot draw 2^31 edges or more. Take fewer seeds, or a lower fan-out.',
};

/** Defines `report(fault_NAME)`, for a step that has `status` among its atomic arrays. */
export const statusSource = [
  ...Object.keys(faults).map((name, at) => `const fault_${name} = ${1 << at}u;`),
  'fn report(fault: u32) { or_status(0u, fault); }',
].join('\n');

/** A word of faults, and one that a step may count in. */
export function newStatus(scratch: Scratch): GpuArray<'uint32'> {
  return scratch('uint32', 2);
}

/** Throws the first fault that was reported, or returns the count. */
export async function readStatus(gpu: Gpu, status: GpuArray<'uint32'>): Promise<number> {
  const [reported, count] = await gpu.read(status);
  const message = Object.values(faults).find((_, at) => reported! & (1 << at));
  if (message) throw new InputError(message);
  return count!;
}
