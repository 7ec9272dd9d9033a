// Kernels that give each index a thread and need no barrier, run over windows that fit the bindings.
import type { Dispatch } from '../runtime/dispatcher.ts';
import { absent, type ElementType, type GpuArray, type View } from '../runtime/gpu-array.ts';
import type { Gpu } from '../runtime/gpu.ts';
import eachSource from './each.wgsl?raw';
import outputSource from './output.wgsl?raw';

const GROUP_THREADS = 128;

/** Its source defines `visit(at: u32)`. */
export type Step = Omit<Dispatch, 'label' | 'groups'>;

export type Range = [begin: number, end: number];
export type Floats = GpuArray<'float32'>;

export interface Output {
  result: Floats;
  accumulate: boolean;
}

/** How a thread takes a table's columns: four at a time where the width allows. */
export interface Lanes {
  size: number;
  floats: ElementType;
  integers: ElementType;
  /** Declares `Lanes`, `Places` and `put`. */
  source: string;
}

export const ONE_LANE: Lanes = {
  size: 1,
  floats: 'f32',
  integers: 'i32',
  source: `alias Lanes = f32; alias Places = i32;\n${outputSource}`,
};
const FOUR_LANES: Lanes = {
  size: 4,
  floats: 'vec4f',
  integers: 'vec4i',
  source: `alias Lanes = vec4f; alias Places = vec4i;\n${outputSource}`,
};

export function lanesFor(width: number): Lanes {
  return width % 4 === 0 ? FOUR_LANES : ONE_LANE;
}

/** Items in a streamed window. Several such fit one binding, which leaves the others to a table that is gathered. */
export function perWindow(gpu: Gpu, itemBytes: number): number {
  return gpu.perBinding(4 * itemBytes);
}

/** At least one, even if it is empty. */
export function* rangesOf(count: number, most: number): Generator<Range> {
  for (let begin = 0; begin === 0 || begin < count; begin += most)
    yield [begin, Math.min(count, begin + most)];
}

export function windowOf(array: GpuArray | undefined, type: ElementType, begin?: number, end?: number): View {
  return array ? array.window(begin, end).as(type) : absent(type);
}

export function runStep(gpu: Gpu, label: string, step: Step, count: number, begin = 0): void {
  gpu.dispatch({
    ...step,
    label,
    source: [eachSource, ...[step.source].flat()],
    u32: { ...step.u32, begin, count },
    groups: Math.ceil(count / GROUP_THREADS),
  });
}

export interface Sweep {
  label: string;
  count: number;
  /** In one dispatch. By default, a window of words. */
  most?: number;
  /** Simple steps for one index. */
  cost?: number;
}

export function forEachIndex(
  gpu: Gpu,
  { label, count, most = perWindow(gpu, 4), cost = 8 }: Sweep,
  step: (begin: number, end: number) => Step,
): Promise<void> {
  return gpu.inLaunches({ label, count, most, cost }, (begin, end) =>
    runStep(gpu, label, step(begin, end), end - begin, begin),
  );
}

/** Some of a batch's problems. Several go together only if each array holds them all in one window. */
export class Problems {
  readonly first: number;
  readonly count: number;

  constructor(first: number, count: number) {
    this.first = first;
    this.count = count;
  }

  /** `size` is the most floats that an array has for one problem. */
  static *of(gpu: Gpu, batch: number, size: number): Generator<Problems> {
    const most = perWindow(gpu, 4 * Math.max(size, 1));
    for (let first = 0; first < batch; first += most)
      yield new Problems(first, Math.min(most, batch - first));
  }

  /** The same range of each problem, in an array that has `size` elements for each. */
  window(array: GpuArray | undefined, type: ElementType, size: number, begin = 0, end = size): View {
    return windowOf(array, type, this.first * size + begin, (this.first + this.count - 1) * size + end);
  }
}
