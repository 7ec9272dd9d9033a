import type { DType } from '../../common/arrays.ts';
import type { SparseKernels } from '../../common/backend/sparse-ops.ts';
import { Call, ensure, refuse } from '../runtime/call.ts';
import { checkedCsr } from '../runtime/check-csr.ts';
import type { GpuArray } from '../runtime/gpu-array.ts';
import type { GpuCsr } from '../runtime/gpu-csr.ts';
import type { Gpu } from '../runtime/gpu.ts';
import { addToDense } from './add-to-dense.ts';
import { numberOr, outputOf } from './arguments.ts';
import { convert } from './convert.ts';
import { forEachEntry } from './entries.ts';
import { keeping } from './keeping.ts';
import { pool } from './pool.ts';
import { anyOutside, differ } from './searches.ts';
import { forEachIndex, perWindow, windowOf } from './steps.ts';

const lengthSource = 'fn visit(row: u32) { set_result(row, i32(offsets(row + 1u) - offsets(row))); }';
const diagonalSource = `fn visit_entry(problem: u32, row: u32, entry: u32) {
  if (u32(indices(entry)) == row) { set_terms(entry, select(1.0, values(entry), has_values)); }
}`;

function assemble(gpu: Gpu, call: Call): Promise<GpuCsr> {
  const [offsets, indices] = [call.array('offsets', 'int64'), call.array('indices', 'int32')];
  const [columns, values] = [call.index('columns'), call.optionalArray('values', 'float32')];
  return keeping(gpu, (kept) => {
    function copyOf<T extends DType>(source: GpuArray<T>): GpuArray<T> {
      const copy = kept(source.dtype, source.length);
      gpu.copy(source, copy);
      return copy;
    }
    const parts = { offsets: copyOf(offsets), indices: copyOf(indices), values: values && copyOf(values) };
    return checkedCsr(gpu, { columns, ...parts });
  });
}

function diagonal(gpu: Gpu, call: Call): Promise<void> {
  const matrix = call.csr('matrix');
  const output = outputOf(call, matrix.rows);
  return gpu.withScratch(async (scratch) => {
    // A row may hold its diagonal's column more than once.
    const terms = scratch('float32', matrix.entries);
    await forEachEntry(gpu, { label: 'finding the diagonal', matrix }, ({ first, last }) => ({
      source: diagonalSource,
      read: {
        indices: matrix.indices.window(first, last),
        values: windowOf(matrix.values, 'f32', first, last),
      },
      write: { terms: terms.window(first, last) },
    }));
    await pool(gpu, { matrix, batch: 1, width: 1, table: terms, reduction: 'sum', ...output });
  });
}

/** Gives each of `count` rows or columns one of `places`. */
async function mapOf(
  gpu: Gpu,
  call: Call,
  name: string,
  count: number,
  places: number,
): Promise<GpuArray<'int32'> | undefined> {
  const map = call.optionalArray(name, 'int32', count);
  if (!map && count > places) refuse(name, 'is needed, since the matrix is larger than the result');
  if (map && (await anyOutside(gpu, map, -1, places))) refuse(name, 'has an index out of range');
  return map;
}

export function sparseOps(gpu: Gpu): Omit<SparseKernels, 'transpose'> {
  return {
    assembleCsr: async (fields) => gpu.handles.wrapCsr(await assemble(gpu, new Call(gpu, fields))),
    rowLengths(fields) {
      const call = new Call(gpu, fields);
      const { rows, offsets } = call.csr('matrix');
      const result = call.output('result', 'int32', rows);
      return forEachIndex(
        gpu,
        { label: 'row lengths', count: rows, most: perWindow(gpu, 8) },
        (begin, end) => ({
          source: lengthSource,
          read: { offsets: offsets.window(begin, end + 1).as('low') },
          write: { result: result.window(begin, end) },
        }),
      );
    },
    async longestRow(fields) {
      const matrix = new Call(gpu, fields).csr('matrix');
      if (matrix.rows === 0) return { row: -1, length: 0 };
      let row = 0;
      for (let other = 1; other < matrix.rows; other++)
        if (matrix.length(other) > matrix.length(row)) row = other;
      return { row, length: matrix.length(row) };
    },
    diagonal: (fields) => diagonal(gpu, new Call(gpu, fields)),
    async sameStructure(fields) {
      const call = new Call(gpu, fields);
      const [left, right] = [call.csr('left'), call.csr('right')];
      if (left.rows !== right.rows || left.columns !== right.columns) return false;
      if (left.hostOffsets.some((offset, row) => offset !== right.hostOffsets[row])) return false;
      if (await differ(gpu, left.indices, right.indices)) return false;
      return !(call.flag('values') && (await differ(gpu, left.values, right.values)));
    },
    convert(fields) {
      const call = new Call(gpu, fields);
      const [source, target] = [call.anyArray('source'), call.anyOutput('target')];
      ensure(source.length === target.length, 'A conversion needs arrays of one length');
      return convert(gpu, source, target);
    },
    async addToDense(fields) {
      const call = new Call(gpu, fields);
      const [matrix, height, width] = [call.csr('matrix'), call.index('height'), call.index('width')];
      await addToDense(gpu, matrix, {
        width,
        result: call.output('result', 'float32', height * width),
        scale: numberOr(call, 'scale', 1),
        weights: call.optionalArray('weights', 'float32', matrix.entries),
        rowMap: await mapOf(gpu, call, 'rowMap', matrix.rows, height),
        columnMap: await mapOf(gpu, call, 'columnMap', matrix.columns, width),
      });
    },
  };
}
