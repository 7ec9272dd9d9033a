// Mining reads anywhere in a graph at any time, so it cannot take one binding's worth after another. An array that
// is larger than a binding is therefore split over the layers of a texture, which no such limit applies to.
import type { Dispatch } from '../../runtime/dispatcher.ts';
import type { GpuArray } from '../../runtime/gpu-array.ts';
import type { Releasable } from '../../runtime/gpu-csr.ts';
import type { Gpu } from '../../runtime/gpu.ts';

/** The 256 layers that every adapter allows hold 2^31 words. */
const WIDTH = 8192;
const HEIGHT = 1024;
/** GPUTextureUsage: COPY_DST and TEXTURE_BINDING. */
const USAGE = 2 | 4;

export class WordTexture implements Releasable {
  readonly view: GPUTextureView;
  readonly #gpu: Gpu;
  readonly #texture: GPUTexture;
  readonly #uncount: () => void;

  /** A copy of the array's words. */
  constructor(gpu: Gpu, array: GpuArray) {
    const rows = Math.max(1, Math.ceil(array.bytes / (4 * WIDTH)));
    const [height, layers] = [Math.min(rows, HEIGHT), Math.ceil(rows / HEIGHT)];
    this.#gpu = gpu;
    this.#uncount = gpu.memory.count(4 * WIDTH * height * layers);
    const texture = gpu.device.createTexture({
      size: [WIDTH, height, layers],
      format: 'r32uint',
      usage: USAGE,
    });
    this.#texture = texture;
    this.view = texture.createView({ dimension: '2d-array' });
    gpu.commands.record((encoder) => {
      let word = 0;
      for (const { buffer, size } of array.stretches(0, array.bytes)) {
        for (let offset = 0; offset < size;) {
          const [left, row] = [(size - offset) / 4, Math.floor(word / WIDTH)];
          const [x, y, z] = [word % WIDTH, row % HEIGHT, Math.floor(row / HEIGHT)];
          const across = Math.min(left, WIDTH - x);
          const down = across < WIDTH ? 1 : Math.min(Math.floor(left / WIDTH), HEIGHT - y);
          const source = { buffer, offset, bytesPerRow: 4 * WIDTH };
          encoder.copyBufferToTexture(source, { texture, origin: [x, y, z] }, [across, down]);
          word += across * down;
          offset += 4 * across * down;
        }
      }
    });
    gpu.commands.submit();
  }

  release(): void {
    this.#gpu.commands.submit();
    this.#texture.destroy();
    this.#uncount();
  }
}

/** Words that a kernel reads as `NAME(i)`, wherever they are. */
export type Table = GpuArray | WordTexture;

export interface TableDispatch extends Omit<Dispatch, 'source' | 'textures'> {
  source: string[];
  tables: Record<string, Table>;
}

export function isSplit(array: GpuArray): boolean {
  return array.pages.length > 1;
}

/** An array that is written at scattered places is written a page at a time, by a run of the kernel for each. */
export function* pagesOf(array: GpuArray, length = array.length): Generator<[begin: number, end: number]> {
  const most = array.pageBytes / array.elementBytes;
  for (let begin = 0; begin < length; begin += most) yield [begin, Math.min(length, begin + most)];
}

/** Takes over the array. */
export function intoTable(gpu: Gpu, array: GpuArray, split = isSplit(array)): Table {
  if (!split) return array;
  try {
    return new WordTexture(gpu, array);
  } finally {
    array.release();
  }
}

/** The array must not change while the body runs. */
export async function withTable<T>(
  gpu: Gpu,
  array: GpuArray,
  body: (table: Table) => Promise<T>,
): Promise<T> {
  const texture = isSplit(array) ? new WordTexture(gpu, array) : undefined;
  try {
    return await body(texture ?? array);
  } finally {
    texture?.release();
  }
}

function textureAccessor(name: string): string {
  const place = `vec2u(i % ${WIDTH}u, i / ${WIDTH}u % ${HEIGHT}u), i / ${WIDTH * HEIGHT}u`;
  return `const has_${name} = true; fn ${name}(i: u32) -> u32 { return textureLoad(${name}_texture, ${place}, 0).x; }`;
}

export function dispatchWithTables(gpu: Gpu, { tables, ...work }: TableDispatch): void {
  const [source, read] = [[...work.source], { ...work.read }];
  const textures: Record<string, GPUTextureView> = {};
  for (const [name, table] of Object.entries(tables)) {
    if (table instanceof WordTexture) {
      textures[`${name}_texture`] = table.view;
      source.push(textureAccessor(name));
    } else read[name] = table.as('u32');
  }
  gpu.dispatch({ ...work, source, read, textures });
}
