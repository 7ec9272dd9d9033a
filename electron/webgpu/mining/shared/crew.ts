// A depth-first search with a thread for each worker. A worker keeps its whole stack in storage, so it can stop
// anywhere: in each round it takes a fixed number of steps, and then, in a second kernel, gives the part of its
// stack that is nearest the root to a worker that has none. Busy workers can thus double with each round, no invocation
// waits for another, and memory is fixed. The host only records rounds, and looks at a few counters between launches.
import type { GpuArray } from '../../runtime/gpu-array.ts';
import type { Gpu } from '../../runtime/gpu.ts';
import source from './crew.wgsl?raw';
import { commonSource, groupsFor, loopsWereCut, placesOf, scratchWords, type Kernel } from './pass.ts';
import { dispatchWithTables } from './table.ts';

/** The words that `control` starts with. `own` is for the search's use. */
const COUNTERS = ['left', 'own', 'cut', 'nextRoot', 'idle'] as const;
const FUEL = 2048;
const LEAST_FUEL = 128;
/** A lone worker can become a full crew in this many rounds, and those then take far longer. */
const MOST_ROUNDS = 16;
const MOST_WORKERS = { software: 2 ** 8, hardware: 2 ** 16 };
const MOST_STATE_BYTES = 2 ** 27;

export interface CrewSize {
  /** The most workers that the search could keep busy. */
  useful: number;
  /** Of state, for each worker. */
  words: number;
  /** Words after the counters, which are cleared each time that they are read. */
  resultWords?: number;
}

export interface CrewStatus {
  done: boolean;
  /** How many roots' worth of work is done: an estimate. */
  rootsDone: number;
  own: number;
  results: Uint32Array;
}

export function mostWorkers({ facts }: Gpu): number {
  return MOST_WORKERS[facts.software ? 'software' : 'hardware'];
}

export function mostStateWords(gpu: Gpu): number {
  return scratchWords(gpu, MOST_STATE_BYTES);
}

export class Crew {
  readonly workers: number;
  readonly #gpu: Gpu;
  readonly #words: number;
  readonly #state: GpuArray<'uint32'>;
  readonly #control: GpuArray<'uint32'>;
  /** Where the list of idle workers begins. */
  readonly #waiting: number;
  #rounds = 1;

  constructor(gpu: Gpu, { useful, words, resultWords = 0 }: CrewSize) {
    this.workers = Math.max(1, Math.min(useful, mostWorkers(gpu), Math.floor(mostStateWords(gpu) / words)));
    this.#gpu = gpu;
    this.#words = words;
    this.#waiting = COUNTERS.length + resultWords;
    this.#state = gpu.array('uint32', this.workers * words);
    try {
      this.#control = gpu.array('uint32', this.#waiting + this.workers);
    } catch (error) {
      this.#state.release();
      throw error;
    }
  }

  /** Sets all the workers to look for roots again. */
  restart(): void {
    this.#gpu.clear(this.#state);
    this.#gpu.clear(this.#control);
    this.#rounds = 1;
  }

  /**
   * One launch of the kernel's entry points `work` and `share`, which takes about this long at most. With 0 it is a
   * single short round. `own` is where that counter starts.
   */
  async advance(
    kernel: Kernel,
    { roots, milliseconds, own = 0 }: { roots: number; milliseconds: number; own?: number },
    stateType: 'u32' | 'vec4u' = 'u32',
  ): Promise<CrewStatus> {
    const began = performance.now();
    const rounds = milliseconds > 0 ? this.#rounds : 1;
    const scale = 2 ** 31 / Math.max(1, Math.min(roots, this.workers));
    const u32 = {
      ...kernel.u32,
      roots,
      workers: this.workers,
      worker_words: this.#words,
      waiting: this.#waiting,
      fuel: milliseconds > 0 ? FUEL : LEAST_FUEL,
    };
    const round = {
      ...kernel,
      source: [...commonSource, source, ...kernel.source],
      constants: { ...kernel.constants, ...placesOf(COUNTERS), RESULTS: COUNTERS.length },
      u32,
      write: { state: this.#state.as(stateType) },
      atomic: { ...kernel.atomic, control: this.#control },
      groups: groupsFor(this.workers),
    };
    this.#gpu.write(this.#control, Uint32Array.of(0, own));
    for (let left = rounds; left > 0; left--) {
      const f32 = { left_scale: left === 1 ? scale : 0 };
      for (const entry of ['work', 'share']) dispatchWithTables(this.#gpu, { ...round, f32, entry });
    }
    const words = await this.#gpu.read(this.#control, 0, this.#waiting);
    this.#gpu.clear(this.#control, COUNTERS.length, this.#waiting);
    const counter = (name: (typeof COUNTERS)[number]): number => words[COUNTERS.indexOf(name)]!;
    if (counter('cut') !== 0) throw loopsWereCut();
    const affordable = Math.floor((rounds * milliseconds) / (2 * (performance.now() - began)));
    this.#rounds = Math.max(1, Math.min(affordable, 2 * rounds, MOST_ROUNDS));
    return {
      done: counter('idle') === this.workers,
      rootsDone: Math.max(0, Math.min(counter('nextRoot'), roots) - counter('left') / scale),
      own: counter('own'),
      results: words.subarray(COUNTERS.length),
    };
  }

  release(): void {
    this.#state.release();
    this.#control.release();
  }
}
