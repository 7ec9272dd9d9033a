import type { Dispatch } from '../runtime/dispatcher.ts';
import { absent, type GpuArray, type View } from '../runtime/gpu-array.ts';
import type { Gpu, Scratch } from '../runtime/gpu.ts';
import halfSource from './half.wgsl?raw';
import source from './pad.wgsl?raw';
import singleSource from './single.wgsl?raw';

export type Floats = GpuArray<'float32'>;

export interface Side {
  rows: number;
  factors: Floats;
  biases: Floats | undefined;
}

export interface Model {
  factors: number;
  mean: number;
  users: Side;
  items: Side;
}

export interface Padding {
  rows: number;
  factors: number;
  /** Vectors of four in a padded row. */
  quads: number;
  /** The coordinate after the factors: one number for all rows, or one for each. */
  extra?: number | Floats;
  /** More rows of zeros at the end. */
  spareRows?: number;
  /** Stores float16, after multiplying by this. */
  halfScale?: number;
}

/** A copy of a table that kernels read four coordinates at a time, with no test for a row's end. */
export class PaddedTable {
  readonly array: GpuArray<'uint32'>;
  readonly quads: number;
  readonly rowBytes: number;
  readonly #halfScale: number | undefined;

  constructor(gpu: Gpu, scratch: Scratch, table: Floats, padding: Padding) {
    const { rows, factors, quads, extra = 0, spareRows = 0, halfScale } = padding;
    this.quads = quads;
    this.rowBytes = (halfScale ? 8 : 16) * quads;
    this.array = scratch('uint32', ((rows + spareRows) * this.rowBytes) / 4);
    this.#halfScale = halfScale;
    const constant = typeof extra === 'number';
    for (const [begin, end] of gpu.windows(rows, 16 * quads)) {
      const work = this.withPacking({
        label: 'padding factors',
        source,
        u32: { begin, end, factors, quads },
        f32: { filler: constant ? extra : 0 },
        read: {
          table: table.window(begin * factors, end * factors),
          extras: constant ? absent('f32') : extra.window(begin, end),
        },
        write: { padded: this.rows(begin, end) },
        groups: Math.ceil(((end - begin) * quads) / 64),
      });
      gpu.dispatch(work);
    }
  }

  rows(begin = 0, end = Infinity): View {
    const words = this.rowBytes / 4;
    return this.array.window(begin * words, end * words).as(this.#halfScale ? 'vec2u' : 'vec4f');
  }

  /** Gives a kernel `packed` and `unpacked`, which turn a vec4f into a quad of this table and back. */
  withPacking(work: Dispatch): Dispatch {
    const scale = this.#halfScale;
    if (!scale) return { ...work, source: [singleSource, work.source].flat() };
    return {
      ...work,
      source: [halfSource, work.source].flat(),
      enable: ['f16', ...(work.enable ?? [])],
      f32: { ...work.f32, scale, unscale: 1 / scale },
    };
  }
}
