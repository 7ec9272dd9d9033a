import { absent, type GpuArray, type View } from '../runtime/gpu-array.ts';
import type { GpuCsr, RowWindow } from '../runtime/gpu-csr.ts';
import type { Gpu } from '../runtime/gpu.ts';
import rowOfSource from '../sparse/row-of.wgsl?raw';
import type { Floats, Model, Side } from './padded-table.ts';
import source from './prediction-errors.wgsl?raw';
import wideSumSource from './wide-sum.wgsl?raw';

const GROUP_ENTRIES = 2048;

export interface ErrorRequest {
  matrix: GpuCsr;
  model: Model;
  userMap: GpuArray<'int32'> | undefined;
  itemMap: GpuArray<'int32'> | undefined;
  implicit: boolean;
  predictions: Floats | undefined;
}

type Range = [low: number, high: number];

function score(
  gpu: Gpu,
  request: ErrorRequest,
  window: RowWindow,
  users: Range,
  items: Range,
  sums: View,
): void {
  const { matrix, model } = request;
  const { begin, end, first, last } = window;
  const vectors = model.factors % 4 === 0;
  const factorsOf = (side: Side, [low, high]: Range): View =>
    side.factors.window(low * model.factors, high * model.factors).as(vectors ? 'vec4f' : 'f32');
  gpu.dispatch({
    label: 'scoring predictions',
    source: [rowOfSource, wideSumSource, source],
    constants: { GROUP_ENTRIES, VECTORS: vectors },
    u32: {
      ...window,
      ...{ users: model.users.rows, user_low: users[0], user_high: users[1] },
      ...{ items: model.items.rows, item_low: items[0], item_high: items[1] },
      steps: vectors ? model.factors / 4 : model.factors,
      implicit: Number(request.implicit),
      first_sum: sums.begin / 16,
      zero: 0,
    },
    f32: { mean: model.mean },
    read: {
      starts: matrix.offsets.window(begin, end + 1).as('low'),
      indices: matrix.indices.window(first, last),
      values: matrix.values?.window(first, last) ?? absent('f32'),
      user_map: request.userMap?.window(begin, end) ?? absent('i32'),
      item_map: request.itemMap ?? absent('i32'),
      user_factors: factorsOf(model.users, users),
      item_factors: factorsOf(model.items, items),
      user_biases: model.users.biases?.window(...users) ?? absent('f32'),
      item_biases: model.items.biases?.window(...items) ?? absent('f32'),
    },
    write: { predictions: request.predictions?.window(first, last) ?? absent('f32'), sums },
    groups: Math.ceil((last - first) / GROUP_ENTRIES),
  });
}

export function predictionErrors(
  gpu: Gpu,
  request: ErrorRequest,
): Promise<{ squared: number; absolute: number }> {
  const { matrix, model } = request;
  // Small enough that a window's arrays fit in one pack.
  const windows = [...matrix.entryWindows({ rows: gpu.perBinding(48), entries: gpu.perBinding(16) })];
  const groupsOf = (entries: number): number => Math.ceil(entries / GROUP_ENTRIES);
  const rangesOf = ({ rows }: Side): Range[] => [...gpu.windows(rows, 4 * Math.max(model.factors, 2))];
  const [userRanges, itemRanges] = [rangesOf(model.users), rangesOf(model.items)];

  return gpu.withScratch(async (scratch) => {
    const sums = scratch('float32', 4 * (groupsOf(matrix.entries) + windows.length));
    let firstGroup = 0;
    for (const { begin, end, first, last } of windows) {
      const direct = !request.userMap && end <= model.users.rows;
      const reached = userRanges.filter(([low, high]) => !direct || (low < end && high > begin));
      const cost = 2 * model.factors + 32 * reached.length * itemRanges.length;
      await gpu.inLaunches(
        { label: 'errors', count: last - first, cost, step: GROUP_ENTRIES },
        (from, to) => {
          const part = { begin, end, first: first + from, last: first + to };
          const own = sums
            .window(4 * (firstGroup + groupsOf(from)), 4 * (firstGroup + groupsOf(to)))
            .as('vec4f');
          for (const users of reached)
            for (const items of itemRanges) score(gpu, request, part, users, items, own);
        },
      );
      firstGroup += groupsOf(last - first);
    }
    const shares = await gpu.read(sums);
    // What rounding took from an infinite sum is not a number.
    const wide = (at: number): number => shares[at]! + (Number.isFinite(shares[at]) ? shares[at + 1]! : 0);
    const total = { squared: 0, absolute: 0 };
    for (let at = 0; matrix.values && at < shares.length; at += 4) {
      total.squared += wide(at);
      total.absolute += wide(at + 2);
    }
    return total;
  });
}
