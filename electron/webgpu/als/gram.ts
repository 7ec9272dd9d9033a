import type { Gpu } from '../runtime/gpu.ts';
import source from './gram.wgsl?raw';
import { PaddedTable, type Floats } from './padded-table.ts';
import shapeSource from './shape.wgsl?raw';
import { SystemFormer } from './system-former.ts';
import systemsSource from './systems.wgsl?raw';
import { Tiling } from './tiling.ts';
import wideSumSource from './wide-sum.wgsl?raw';

const PIECE_ROWS = 512;
const MOST_SLOTS = 512;

/** result = tableᵀ·table. */
export function gram(gpu: Gpu, table: Floats, factors: number, result: Floats): Promise<void> {
  const rows = table.length / factors;
  const tiling = new Tiling(gpu.facts, factors);
  const step = Math.min(PIECE_ROWS, gpu.perBinding(16 * tiling.quads));
  return gpu.withScratch(async (scratch) => {
    const padded = new PaddedTable(gpu, scratch, table, { rows, factors, quads: tiling.quads });
    const terms = { tiling, table: padded, mean: 0, implicit: false };
    const former = new SystemFormer(gpu, scratch, terms, Math.min(MOST_SLOTS, Math.ceil(rows / step)));
    for (let first = 0; first < rows; first += step) {
      const [last, slot] = [Math.min(rows, first + step), (first / step) % former.slots];
      if (former.isFullFor(last, slot)) await former.flush();
      former.add(first, last, slot);
    }
    await former.flush();
    gpu.dispatch({
      label: 'summing a Gram matrix',
      source: [shapeSource, systemsSource, wideSumSource, source],
      u32: { side: tiling.side, factors, slots: former.slots, zero: 0 },
      read: { systems: former.systems.as('vec4f') },
      write: { result },
      groups: Math.ceil(factors ** 2 / 64),
    });
  });
}
