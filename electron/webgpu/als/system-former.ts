import { absent, type View } from '../runtime/gpu-array.ts';
import type { GpuCsr } from '../runtime/gpu-csr.ts';
import type { Gpu, Scratch } from '../runtime/gpu.ts';
import type { Pacer } from '../runtime/pacer.ts';
import formSource from './form.wgsl?raw';
import type { Floats, PaddedTable } from './padded-table.ts';
import shapeSource from './shape.wgsl?raw';
import systemsSource from './systems.wgsl?raw';
import tilesSource from './tiles.wgsl?raw';
import type { Tiling } from './tiling.ts';

const MOST_SYSTEM_BYTES = 128 << 20;
/** What a kernel that gathers from the table needs for its other arrays. */
export const OTHER_BUFFERS = 5;

/** The terms of the systems. Without a matrix, entry i is row i of the table. */
export interface Terms {
  tiling: Tiling;
  table: PaddedTable;
  matrix?: GpuCsr;
  biases?: Floats;
  mean: number;
  implicit: boolean;
}

/** What tiles.wgsl reads, for a range of entries and one of columns. */
export function termViews(
  terms: Terms,
  first: number,
  last: number,
  low: number,
  high: number,
): Record<string, View> {
  return {
    indices: terms.matrix?.indices.window(first, last).as('u32') ?? absent('u32'),
    values: terms.matrix?.values?.window(first, last) ?? absent('f32'),
    table: terms.table.rows(low, high),
    biases: terms.biases?.window(low, high) ?? absent('f32'),
  };
}

/** Sums runs of entries into systems in device memory. A table too large to bind is taken a stretch at a time. */
export class SystemFormer {
  readonly slots: number;
  readonly systems: Floats;
  readonly #gpu: Gpu;
  readonly #terms: Terms;
  readonly #pacer: Pacer;
  readonly #mostEntries: number;
  /** Four words each: see form.wgsl. */
  #pieces: number[] = [];
  #entries = 0;

  constructor(gpu: Gpu, scratch: Scratch, terms: Terms, wantedSlots: number) {
    const bytes = 4 * terms.tiling.systemLength;
    const affordable = Math.max(1, Math.floor(Math.min(MOST_SYSTEM_BYTES, gpu.memory.room / 2) / bytes));
    this.slots = Math.min(wantedSlots, gpu.perBinding(bytes), affordable);
    this.systems = scratch('float32', this.slots * terms.tiling.systemLength);
    this.#gpu = gpu;
    this.#terms = terms;
    this.#pacer = gpu.pacer(`forming systems of ${terms.tiling.side}`);
    this.#mostEntries = gpu.perBinding(terms.matrix ? 4 : terms.table.rowBytes);
  }

  /** Whether `add` would refuse this piece. Pieces come in order, and a dispatch writes to a slot only once. */
  isFullFor(last: number, slot: number): boolean {
    if (this.#pieces.length === 0) return false;
    const work = this.#entries * this.#terms.tiling.entryCost;
    return (
      slot <= this.#pieces.at(-2)! || last - this.#pieces[0]! > this.#mostEntries || work > this.#pacer.budget
    );
  }

  add(first: number, last: number, slot: number): void {
    this.#pieces.push(first, last, slot, 0);
    this.#entries += last - first;
  }

  async flush(): Promise<void> {
    if (this.#pieces.length === 0) return;
    const [gpu, terms] = [this.#gpu, this.#terms];
    const { tiling, matrix } = terms;
    const [first, last] = [this.#pieces[0]!, this.#pieces.at(-3)!];
    const pages = gpu.facts.storageBuffers - OTHER_BUFFERS;
    const narrow = !!matrix && terms.table.array.pages.length > pages;
    const reach = narrow ? (pages - 1) * gpu.perBinding(terms.table.rowBytes) : Infinity;
    const [from, to] = matrix ? [0, matrix.columns] : [first, last];
    await gpu.withScratch((scratch) => {
      const pieces = gpu.write(scratch('uint32', this.#pieces.length), Uint32Array.from(this.#pieces));
      for (let low = from; low < to; low += reach) {
        const high = Math.min(to, low + reach);
        const work = terms.table.withPacking({
          label: 'forming the normal equations',
          source: [shapeSource, tilesSource, systemsSource, formSource],
          constants: { THREADS: tiling.threads, IMPLICIT: terms.implicit },
          u32: { side: tiling.side, parts: tiling.parts, low, high, narrow: Number(narrow) },
          f32: { mean: terms.mean },
          read: { pieces: pieces.as('vec4u'), ...termViews(terms, first, last, low, high) },
          write: { systems: this.systems.as('vec4f') },
          groups: (pieces.length / 4) * tiling.parts,
        });
        gpu.dispatch(work);
      }
    });
    const work = this.#entries * tiling.entryCost;
    [this.#pieces, this.#entries] = [[], 0];
    await this.spend(work);
  }

  /** Counts other work towards the same launches. */
  async spend(work: number): Promise<void> {
    if (!(await this.#gpu.spend(this.#pacer, work))) await this.#gpu.commands.keepUp();
  }

  get budget(): number {
    return this.#pacer.budget;
  }
}
