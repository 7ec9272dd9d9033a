import { WeftError } from '../../../common/errors.ts';
import type { GpuArray } from '../../runtime/gpu-array.ts';
import type { Gpu } from '../../runtime/gpu.ts';
import type { Pacer } from '../../runtime/pacer.ts';
import kernel from './kernel.wgsl?raw';
import { dispatchWithTables, isSplit, type TableDispatch } from './table.ts';
import totals from './totals.wgsl?raw';
import wide from './wide.wgsl?raw';

/** As in kernel.wgsl. Each thread of a workgroup has its own copy of the totals. */
export const THREADS = 64;
const SUMS = 11;
const WORDS_PER_SUM = 8;
/** Many tiny runs can take long to record and yet never fill a launch. */
const LONGEST_SILENCE_MS = 200;

export const commonSource = [kernel, wide];

export function groupsFor(threads: number): number {
  return Math.ceil(threads / THREADS);
}

/** What a kernel may take to go faster: one binding at most, and a part of what a memory limit leaves. */
export function scratchWords({ facts, memory }: Gpu, mostBytes: number): number {
  return Math.floor(Math.min(mostBytes, facts.bindingBytes, memory.room / 4) / 4);
}

export function loopsWereCut(): WeftError {
  return new WeftError(
    'device',
    'This software adapter ends long loops early, and cannot count in a graph this dense. Use the CPU backend',
  );
}

type Report = ((fraction: number, pass: Pass) => void) | undefined;

/** A kernel that works on the items from `params.begin` to `params.end`. */
export type Kernel = Omit<TableDispatch, 'groups'>;

export interface Items {
  begin?: number;
  end: number;
  /** The simple steps that all of them take, roughly. */
  cost: number;
  perGroup: number;
  /** Their part of the whole operation. */
  share?: number;
}

/** One operation's kernels. It cuts them into launches, reports between those, and keeps their sums. */
export class Pass {
  readonly #gpu: Gpu;
  readonly #pacer: Pacer;
  readonly #totals: GpuArray<'uint32'>;
  readonly #sums = new Array<bigint>(SUMS).fill(0n);
  readonly #report: Report;
  readonly #scratch = new Map<string, GpuArray<'uint32'>>();
  #fraction = 0;
  #collected = performance.now();

  constructor(gpu: Gpu, label: string, report: Report) {
    this.#gpu = gpu;
    this.#pacer = gpu.pacer(label);
    this.#totals = gpu.array('uint32', 1 + THREADS * SUMS * WORDS_PER_SUM);
    this.#report = report;
  }

  /** The cost that `run` puts in one dispatch. */
  get dispatchCost(): number {
    return this.#pacer.budget / 2;
  }

  /** An array that starts with this many zeros. It replaces the last of that name, in the same memory if it can. */
  zeros(name: string, length: number): GpuArray<'uint32'> {
    const last = this.#scratch.get(name);
    if (last && last.length >= length && !isSplit(last)) {
      this.#gpu.clear(last, 0, length);
      return last;
    }
    last?.release();
    const roomy = Math.min(Math.ceil(1.25 * (last ? length : 0)), this.#gpu.facts.bindingBytes / 4);
    const array = this.#gpu.array('uint32', Math.max(length, roomy));
    this.#scratch.set(name, array);
    return array;
  }

  async run(work: Kernel, { begin: first = 0, end: last, cost, perGroup, share = 0 }: Items): Promise<void> {
    const each = Math.max(cost / (last - first), 1);
    for (let begin = first; begin < last;) {
      // A kernel numbers its threads in 32 bits.
      const groups = Math.min(Math.ceil(this.dispatchCost / (each * perGroup)), 2 ** 24);
      const end = Math.min(last, begin + groups * perGroup);
      dispatchWithTables(this.#gpu, {
        ...work,
        source: [...commonSource, totals, ...work.source],
        constants: { ...work.constants, SUMS },
        u32: { ...work.u32, begin, end },
        atomic: { ...work.atomic, totals: this.#totals },
        groups: Math.ceil((end - begin) / perGroup),
      });
      this.#fraction += (share * (end - begin)) / (last - first);
      const full = await this.#gpu.spend(this.#pacer, (end - begin) * each);
      if (full || performance.now() - this.#collected > LONGEST_SILENCE_MS) {
        await this.#collect();
        this.#gpu.throwIfStopped();
        this.#report?.(Math.min(this.#fraction, 1), this);
      }
      begin = end;
    }
  }

  /** Call after waiting for other work, whose time says nothing of these kernels. */
  resume(): void {
    this.#pacer.restart();
  }

  /** Waits for the kernels, and gives what they have added to each sum since the last call. */
  async finish(): Promise<bigint[]> {
    await this.#collect();
    return this.take();
  }

  /** The same, as of the last report. */
  take(): bigint[] {
    return this.#sums.splice(0, SUMS, ...new Array<bigint>(SUMS).fill(0n));
  }

  release(): void {
    for (const array of [this.#totals, ...this.#scratch.values()]) array.release();
  }

  async #collect(): Promise<void> {
    const words = await this.#gpu.read(this.#totals);
    this.#collected = performance.now();
    this.#gpu.clear(this.#totals);
    if (words[0] !== 0) throw loopsWereCut();
    const merged = new Float64Array(SUMS * WORDS_PER_SUM);
    for (let at = 1; at < words.length; at++) merged[(at - 1) % merged.length]! += words[at]!;
    merged.forEach((value, at) => {
      const limb = Math.ceil((at % WORDS_PER_SUM) / 2);
      if (value !== 0) this.#sums[Math.floor(at / WORDS_PER_SUM)]! += BigInt(value) << BigInt(32 * limb);
    });
  }
}

export async function withPass<T>(
  gpu: Gpu,
  label: string,
  report: Report,
  body: (pass: Pass) => Promise<T>,
): Promise<T> {
  const pass = new Pass(gpu, label, report);
  try {
    return await body(pass);
  } finally {
    pass.release();
  }
}

/** Constants that give a kernel each name's place, in capitals: `tailedClique` is `TAILED_CLIQUE`. */
export function placesOf(names: readonly string[]): Record<string, number> {
  return Object.fromEntries(names.map((name, at) => [name.replace(/[A-Z]/g, '_$&').toUpperCase(), at]));
}

export function named<Name extends string>(names: readonly Name[], sums: bigint[]): Record<Name, bigint> {
  return Object.fromEntries(names.map((name, at) => [name, sums[at]!])) as Record<Name, bigint>;
}
