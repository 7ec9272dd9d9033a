import type { Gpu } from '../runtime/gpu.ts';
import foldSource from './fold.wgsl?raw';
import { forEachIndex, ONE_LANE, perWindow, type Floats, type Output } from './steps.ts';

const MOST_FOLD = 32;

/** Folds the table to a 32nd of its rows until one is left, so the sums form a tree of a fixed shape. */
export function columnSums(
  gpu: Gpu,
  table: Floats,
  width: number,
  squares: boolean,
  output: Output,
): Promise<void> {
  const rows = table.length / width;
  const fold = Math.max(2, Math.min(MOST_FOLD, perWindow(gpu, 4 * width)));
  return gpu.withScratch(async (scratch) => {
    const { result, accumulate } =
      rows <= fold
        ? output
        : { result: scratch('float32', Math.ceil(rows / fold) * width), accumulate: false };
    const sweep = {
      label: 'summing columns',
      count: result.length,
      most: perWindow(gpu, 4 * fold),
      cost: 2 * fold,
    };
    await forEachIndex(gpu, sweep, (begin, end) => ({
      source: [ONE_LANE.source, foldSource],
      u32: { rows, width, fold, squares: +squares, accumulate: +accumulate },
      read: {
        table: table.window(Math.floor(begin / width) * fold * width, Math.ceil(end / width) * fold * width),
      },
      write: { result: result.window(begin, end) },
    }));
    if (rows > fold) await columnSums(gpu, result, width, false, output);
  });
}
