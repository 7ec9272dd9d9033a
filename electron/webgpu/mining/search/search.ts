import type { SearchStep } from '../../../common/backend/matching-ops.ts';
import type { Plan } from '../../../common/backend/plan.ts';
import { ensure } from '../../runtime/call.ts';
import type { GpuArray } from '../../runtime/gpu-array.ts';
import type { GpuCsr, Releasable } from '../../runtime/gpu-csr.ts';
import type { Gpu } from '../../runtime/gpu.ts';
import { Crew, mostStateWords, mostWorkers } from '../shared/crew.ts';
import { commonSource, groupsFor, placesOf, type Kernel } from '../shared/pass.ts';
import sorted from '../shared/sorted.wgsl?raw';
import addTallies from './add-tallies.wgsl?raw';
import { flattenPlan, MOST_LEVELS, stepFields, stepKinds, type FlatPlan } from './flat-plan.ts';
import type { RowIndex } from './row-index.ts';
import search from './search.wgsl?raw';
import selections from './selections.wgsl?raw';
import tail from './tail.wgsl?raw';

const MODES = ['count', 'list'] as const;
const LIMBS = MOST_LEVELS + 2;
const TOTAL_COPIES = 8;
const NONE = 2 ** 32 - 1;
const LEAST_WORKERS = 64;
/** The words that a worker may have for its sets. */
const ROOM = { least: 256, most: 1024 };

const constants = {
  ...placesOf(stepFields),
  ...placesOf(stepKinds),
  ...placesOf(MODES),
  STEP_WORDS: stepFields.length,
  LIMBS,
  TOTAL_COPIES,
};

export interface Outputs {
  tallies?: GpuArray<'int64'>;
  matches?: GpuArray<'int32'>;
  after?: Int32Array;
  before?: Int32Array;
}

/** Near the golden ratio of the count, and with no factor in common. */
function scatteringStep(count: number): number {
  const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));
  let step = Math.floor(0.618 * count) + 1;
  while (divisor(step, count) !== 1) step++;
  return step;
}

/** Each copy of the total has its limbs, the lowest first. */
function totalOf(copies: Uint32Array): bigint {
  return copies.reduce(
    (sum, limb, at) => (limb === 0 ? sum : sum + (BigInt(limb) << BigInt(32 * (at % LIMBS)))),
    0n,
  );
}

/** A plan being run on a graph. */
export class Search implements Releasable {
  readonly vertices: number;
  readonly levels: number;
  readonly #gpu: Gpu;
  readonly #index: RowIndex;
  readonly #plan: FlatPlan;
  readonly #words: GpuArray<'uint32'>;
  readonly #crew: Crew;
  readonly #low: number;
  readonly #high: number;
  #mode: (typeof MODES)[number] | undefined;
  /** The roots that the crew is on. When it counts by root, they are as many as have room in `#limbs`. */
  #first: number;
  #last: number;
  #limbs: GpuArray<'uint32'> | undefined;
  #fraction = 0;

  constructor(gpu: Gpu, graph: GpuCsr, index: RowIndex, plan: Plan) {
    const useful = Math.min(Math.max(graph.entries, LEAST_WORKERS), mostWorkers(gpu));
    const room = Math.max(ROOM.least, Math.min(ROOM.most, Math.floor((0.75 * mostStateWords(gpu)) / useful)));
    this.#plan = flattenPlan(plan, graph, room);
    const { words, levels, steps, roomWords } = this.#plan;
    this.#gpu = gpu;
    this.#index = index;
    this.vertices = graph.columns;
    this.levels = levels;
    this.#low = this.#first = this.#last = plan.levels[0]!.low;
    this.#high = plan.levels[0]!.high;
    // The state is laid out in selections.wgsl.
    const stateWords = 8 + 2 * levels + 4 * steps + roomWords;
    this.#crew = new Crew(gpu, { useful, words: stateWords, resultWords: TOTAL_COPIES * LIMBS });
    try {
      this.#words = gpu.write(gpu.array('uint32', words.length), words);
    } catch (error) {
      this.#crew.release();
      throw error;
    }
  }

  async advance(outputs: Outputs, milliseconds: number): Promise<SearchStep> {
    const deadline = performance.now() + milliseconds;
    const { tallies, matches, before } = outputs;
    this.#aim(outputs);
    const limbs = tallies ? Math.floor(tallies.length / Math.max(this.#high - this.#low, 1)) : 0;
    // Rows go to the array's first page, and so are drained sooner where bindings are small.
    const capacity = matches ? Math.floor(Math.min(matches.bytes, matches.pageBytes) / (4 * this.levels)) : 0;
    let [count, listed] = [0n, 0];
    while (this.#first < this.#high) {
      this.#gpu.throwIfStopped();
      if (this.#last === this.#first) this.#takeRoots(limbs);
      const end = before && matches ? Math.min(this.#last, before[0]! + 1) : this.#last;
      const roots = Math.max(end - this.#first, 0);
      const kernel = this.#kernel(outputs, { capacity, limbs, roots });
      const status = await this.#crew.advance(kernel, { roots, milliseconds, own: listed });
      if (this.#mode === 'count') count += totalOf(status.results);
      listed = Math.min(status.own, capacity);
      const done = this.#first - this.#low + status.rootsDone;
      this.#fraction = Math.max(this.#fraction, done / (this.#high - this.#low));
      if (status.done) {
        if (tallies && limbs > 0) this.#handOver(tallies, limbs);
        this.#first = this.#last;
      }
      if (performance.now() + milliseconds / 4 >= deadline || (matches && listed === capacity)) break;
    }
    const done = this.#first >= this.#high;
    return { done, fraction: done ? 1 : this.#fraction, count, listed };
  }

  release(): void {
    this.#crew.release();
    this.#words.release();
    this.#limbs?.release();
  }

  #aim({ matches, after, before }: Outputs): void {
    const mode = matches ? 'list' : 'count';
    ensure(mode === (this.#mode ?? mode), 'A search must keep to one kind of output');
    ensure(!matches || matches.length >= this.levels, 'There is no room for a match');
    if (mode === 'list') {
      if (after && !this.#mode) this.#first = this.#last = Math.max(this.#low, after[0]!);
      for (const [at, fence] of [after, before].entries())
        if (fence) this.#gpu.write(this.#words, Uint32Array.from(fence), this.#fenceAt(at));
    }
    this.#mode = mode;
  }

  #fenceAt(which: number): number {
    return this.#words.length - (2 - which) * this.levels;
  }

  #takeRoots(limbs: number): void {
    const most = limbs === 0 ? Infinity : this.#gpu.perBinding(8 * limbs);
    this.#last = Math.min(this.#high, this.#first + most);
    if (this.#first > this.#low) this.#crew.restart();
    if (limbs > 0) this.#limbs ??= this.#gpu.array('uint32', (this.#last - this.#first) * limbs);
  }

  #kernel(
    outputs: Outputs,
    { capacity, limbs, roots }: Record<'capacity' | 'limbs' | 'roots', number>,
  ): Kernel {
    const { matches, after, before } = outputs;
    const { steps, firstTerm, lastTerm } = this.#plan;
    // Every kind of search binds an output, so that all are one compiled kernel.
    const output =
      matches?.window(0, capacity * this.levels) ?? (this.#limbs ??= this.#gpu.array('uint32', 1));
    return {
      label: 'pattern search',
      source: [sorted, selections, tail, search],
      constants,
      u32: {
        mode: MODES.indexOf(this.#mode!),
        vertices: this.vertices,
        levels: this.levels,
        steps,
        first_term: firstTerm,
        last_term: lastTerm,
        first_root: this.#first,
        root_step: matches ? 1 : scatteringStep(roots),
        tally_limbs: this.#mode === 'count' ? limbs : 0,
        capacity,
        after: matches && after ? this.#fenceAt(0) : NONE,
        before: matches && before ? this.#fenceAt(1) : NONE,
      },
      tables: { ...this.#index.tables, plan: this.#words },
      atomic: { output: output.as('u32') },
    };
  }

  #handOver(tallies: GpuArray<'int64'>, limbs: number): void {
    const [begin, end] = [(this.#first - this.#low) * limbs, (this.#last - this.#low) * limbs];
    this.#gpu.dispatch({
      label: 'tallies',
      source: [...commonSource, addTallies],
      u32: { begin, end },
      read: { limbs: this.#limbs! },
      write: { tallies: tallies.window(begin, end) },
      groups: groupsFor(end - begin),
    });
    this.#gpu.clear(this.#limbs!);
  }
}
