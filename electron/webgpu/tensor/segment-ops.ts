import {
  combinations,
  edgeScores,
  reductions,
  type SegmentKernels,
} from '../../common/backend/segment-ops.ts';
import { Call, refuse } from '../runtime/call.ts';
import type { Gpu } from '../runtime/gpu.ts';
import { batchOf, numberOr, outputOf } from './arguments.ts';
import broadcastSource from './broadcast.wgsl?raw';
import scoreSource from './edge-score.wgsl?raw';
import { forEachEntry } from './entries.ts';
import { mostGathered } from './gather.ts';
import { operations, operationSource } from './operation.ts';
import { picks, pool, type Pool } from './pool.ts';
import { spread } from './spread.ts';
import { lanesFor, ONE_LANE, Problems, rangesOf } from './steps.ts';

const idSource = 'fn visit_entry(problem: u32, row: u32, entry: u32) { set_result(entry, i32(row)); }';

/** From `lines` vectors to `results`, for each problem. */
function poolOf(call: Call, name: string, width: number, lines: number, results: number): Pool {
  const [matrix, batch] = [call.csr('matrix'), batchOf(call)];
  const table = call.array(name, 'float32', batch * lines * width);
  const weights = call.optionalArray('weights', 'float32', batch * matrix.entries);
  const output = outputOf(call, batch * results * width, table, weights);
  return { matrix, batch, width, table, weights, reduction: 'sum', ...output };
}

function reduce(gpu: Gpu, call: Call, gathers: boolean): Promise<void> {
  const { rows, columns, entries, indices } = call.csr('matrix');
  const request = gathers
    ? { ...poolOf(call, 'table', call.index('width', 1), columns, rows), indices }
    : poolOf(call, 'values', 1, entries, rows);
  const reduction = call.choice('reduction', reductions);
  const positions = call.optionalOutput('positions', 'int32', request.result.length);
  if (request.weights && reduction !== 'sum') refuse('weights', 'go only with a sum');
  if (positions && !picks(reduction)) refuse('positions', 'go only with a min or a max');
  return pool(gpu, { ...request, reduction, positions });
}

async function broadcast(gpu: Gpu, call: Call): Promise<void> {
  const [matrix, combine, batch] = [call.csr('matrix'), call.choice('combine', combinations), batchOf(call)];
  const { rows, entries } = matrix;
  const values = combine === 'copy' ? undefined : call.array('values', 'float32', batch * entries);
  const segmentValues = call.array('segmentValues', 'float32', batch * rows);
  const { result, accumulate } = outputOf(call, batch * entries, segmentValues);
  const operation = operations.indexOf(combine === 'copy' ? 'replace' : combine);
  for (const problems of Problems.of(gpu, batch, Math.max(rows, entries))) {
    await forEachEntry(gpu, { label: 'broadcasting', matrix, problems }, ({ begin, end, first, last }) => ({
      source: [ONE_LANE.source, operationSource, broadcastSource],
      u32: { rows, entries, operation, accumulate: +accumulate },
      read: {
        values: problems.window(values, 'f32', entries, first, last),
        segment_values: problems.window(segmentValues, 'f32', rows, begin, end),
      },
      write: { result: problems.window(result, 'f32', entries, first, last) },
    }));
  }
}

async function edgeScore(gpu: Gpu, call: Call): Promise<void> {
  const [matrix, batch, width] = [call.csr('matrix'), batchOf(call), call.index('width', 1)];
  const { rows, columns, entries } = matrix;
  const rowTable = call.array('rowTable', 'float32', batch * rows * width);
  const columnTable = call.array('columnTable', 'float32', batch * columns * width);
  const [score, scale] = [call.choice('score', edgeScores), numberOr(call, 'scale', 1)];
  const { result, accumulate } = outputOf(call, batch * entries, rowTable, columnTable);
  const { size, floats } = lanesFor(width);
  const u32 = {
    rows,
    columns,
    entries,
    lanes: width / size,
    distance: +(score !== 'dot'),
    adds: +accumulate,
  };
  for (const problems of Problems.of(gpu, batch, Math.max(entries, rows * width, columns * width))) {
    const sweep = { label: 'scoring edges', matrix, problems, width };
    // A large table takes a pass for each part, which scores the entries of its columns.
    for (const [low, high] of rangesOf(columns, Math.ceil(mostGathered(gpu) / width))) {
      await forEachEntry(gpu, sweep, ({ begin, end, first, last }) => ({
        source: [`alias Lanes = ${floats};`, scoreSource],
        constants: { LANE_SIZE: size },
        u32: { ...u32, low, high },
        f32: { scale },
        read: {
          indices: matrix.indices.window(first, last),
          row_table: problems.window(rowTable, floats, rows * width, begin * width, end * width),
          column_table: problems.window(columnTable, floats, columns * width, low * width, high * width),
        },
        write: { scores: problems.window(result, 'f32', entries, first, last) },
      }));
    }
  }
}

export function segmentOps(gpu: Gpu): SegmentKernels {
  return {
    segmentIds(fields) {
      const call = new Call(gpu, fields);
      const matrix = call.csr('matrix');
      const result = call.output('result', 'int32', matrix.entries);
      return forEachEntry(gpu, { label: 'segment ids', matrix }, ({ first, last }) => ({
        source: idSource,
        write: { result: result.window(first, last) },
      }));
    },
    segmentReduce: (fields) => reduce(gpu, new Call(gpu, fields), false),
    segmentBroadcast: (fields) => broadcast(gpu, new Call(gpu, fields)),
    edgeScore: (fields) => edgeScore(gpu, new Call(gpu, fields)),
    pool: (fields) => reduce(gpu, new Call(gpu, fields), true),
    spread(fields) {
      const call = new Call(gpu, fields);
      const { rows, columns } = call.csr('matrix');
      const request = poolOf(call, 'table', call.index('width', 1), rows, columns);
      return spread(gpu, {
        ...request,
        winners: call.optionalArray('winners', 'int32', request.table.length),
      });
    },
  };
}
