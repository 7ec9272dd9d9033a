// Reading the arguments that the segment, sparse and dense operations share, as native/binding/tables.h does.
import { refuse, type Call } from '../runtime/call.ts';
import type { Floats, Output } from './steps.ts';

export function batchOf(call: Call): number {
  return call.has('batch') ? call.index('batch', 1) : 1;
}

export function numberOr(call: Call, name: string, fallback: number): number {
  return call.has(name) ? call.number(name) : fallback;
}

/** `inputs` are read at other places than are written, so the result cannot be one of them. */
export function outputOf(call: Call, size: number, ...inputs: (Floats | undefined)[]): Output {
  const result = call.output('result', 'float32', size);
  if (inputs.includes(result)) refuse('result', 'must not be one of the inputs');
  return { result, accumulate: call.flag('accumulate') };
}
