import type { CliqueLeaves } from '../../../common/backend/counting-ops.ts';
import { WeftError } from '../../../common/errors.ts';
import type { GpuArray } from '../../runtime/gpu-array.ts';
import type { Gpu } from '../../runtime/gpu.ts';
import { Crew } from '../shared/crew.ts';
import source from './pivot-search.wgsl?raw';

const LAUNCH_MS = 100;
/** What the kernel's other arrays leave of the eight. */
const LEAF_BINDINGS = 3;

/** The matrices of some roots, as fill-matrices.wgsl makes them. */
export interface RootMatrices {
  bits: GpuArray<'uint32'>;
  /** The size of each root's matrix, for all the roots of the graph. These are from `first` on. */
  sizes: GpuArray<'uint32'>;
  first: number;
  count: number;
  width: number;
  words: number;
}

export function tooDense(): WeftError {
  return new WeftError(
    'out-of-memory',
    "The graph's densest part is too large for this WebGPU adapter to count its cliques. Use another backend",
  );
}

function leavesIn(cells: BigUint64Array, columns: number): CliqueLeaves[] {
  const found: CliqueLeaves[] = [];
  cells.forEach((count, at) => {
    if (count !== 0n) found.push({ held: Math.floor(at / columns), pivots: at % columns, count });
  });
  return found;
}

/** Gives `onLeaves` what each launch finds, and the share of the roots that is done. */
export async function searchCliques(
  gpu: Gpu,
  { bits, sizes, first, count, width, words }: RootMatrices,
  { least, most }: { least: number; most: number },
  onLeaves: (fraction: number, found: CliqueLeaves[]) => void,
): Promise<void> {
  const columns = width + 1;
  // A child has neither its own vertex nor the pivot among its candidates, and the last two are only counted.
  const depth = Math.min(
    most - 2,
    Math.floor(width / 2) + 1,
    LEAF_BINDINGS * gpu.perBinding(8 * columns) - 3,
  );
  if (depth < 1) throw tooDense();
  await gpu.withScratch(async (scratch) => {
    const leaves = scratch('uint64', (depth + 3) * columns);
    const kernel = {
      label: 'cliques',
      source: [source],
      u32: { first_root: first, width, quads: words / 4, depth, least, most },
      tables: {},
      read: { matrices: bits.as('vec4u'), sizes: sizes.window(first, first + count) },
      atomic: { leaves: leaves.as('u32') },
    };
    const crew = new Crew(gpu, { useful: count * width ** 2, words: 8 + depth * (4 + words) });
    try {
      for (let deepest = 1, done = false; !done;) {
        gpu.throwIfStopped();
        const status = await crew.advance(
          kernel,
          { roots: count, milliseconds: LAUNCH_MS, own: deepest },
          'vec4u',
        );
        ({ own: deepest, done } = status);
        if (deepest > depth) throw tooDense();
        const cells = await gpu.read(leaves, 0, (deepest + 3) * columns);
        gpu.clear(leaves, 0, cells.length);
        onLeaves(status.rootsDone / count, leavesIn(cells, columns));
      }
    } finally {
      crew.release();
    }
  });
}
