import { absent, type GpuArray, type View } from '../runtime/gpu-array.ts';
import type { Gpu, Scratch } from '../runtime/gpu.ts';
import source from './pad.wgsl?raw';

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
}

/** A copy of a table that kernels read four floats at a time, with no test for a row's end. */
export class PaddedTable {
  readonly array: Floats;
  readonly quads: number;

  constructor(
    gpu: Gpu,
    scratch: Scratch,
    table: Floats,
    { rows, factors, quads, extra = 0, spareRows = 0 }: Padding,
  ) {
    this.array = scratch('float32', (rows + spareRows) * quads * 4);
    this.quads = quads;
    const constant = typeof extra === 'number';
    for (const [begin, end] of gpu.windows(rows, 16 * quads)) {
      gpu.dispatch({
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
    }
  }

  rows(begin = 0, end = Infinity): View {
    return this.array.window(begin * this.quads * 4, end * this.quads * 4).as('vec4f');
  }
}
