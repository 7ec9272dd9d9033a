import type { DeviceArray, DeviceCsr, Floats } from '../../common/backend/handles.ts';
import { uploadChunk } from '../../common/backend/upload-chunk.ts';
import type { HeatAxis, HeatMap, HeatMapRequest } from '../../common/datasets/matrix-picture.ts';
import { InputError } from '../../common/errors.ts';
import type { Session } from '../analysis.ts';
import { orderBy } from '../graph/vertices/order.ts';
import { datasetMatrix, lineNames } from './dataset-matrix.ts';

type Side = 'rows' | 'columns';

async function lengthsOf({ backend, scope }: Session, matrix: DeviceCsr): Promise<Int32Array> {
  const result = scope.own(await backend.allocate('int32', matrix.rows));
  await backend.rowLengths({ matrix, result });
  return backend.read(result);
}

/** The fullest first. A graph's two sides share one order, so that its diagonal and its symmetry still show. */
function degreeOrders(session: Session): Promise<Record<Side, Int32Array>> {
  return session.resident('heat map order', session.dataset.record.id, async () => {
    const matrix = await datasetMatrix(session);
    const transposed = session.scope.own(await session.backend.transpose({ matrix }));
    const [rows, columns] = [await lengthsOf(session, matrix), await lengthsOf(session, transposed)];
    if (session.dataset.record.kind === 'ratings')
      return { rows: orderBy(rows, 'descending'), columns: orderBy(columns, 'descending') };
    const order = orderBy(
      rows.map((length, vertex) => length + columns[vertex]!),
      'descending',
    );
    return { rows: order, columns: order };
  });
}

async function binned(
  session: Session,
  request: HeatMapRequest,
  side: Side,
  length: number,
): Promise<{ axis: HeatAxis; map: DeviceArray<'int32'> }> {
  const [from, to] = request[side] ?? [0, length];
  if (request[side] && (from >= to || to > length))
    throw new InputError(`The matrix has no ${side} from ${from + 1} to ${to}.`);
  const order = request.order === 'degree' ? (await degreeOrders(session))[side] : undefined;
  // Bins of one size, but for the last: unequal ones would draw stripes that the data does not have.
  const size = Math.ceil((to - from) / request.bins) || 1;
  const starts = Array.from({ length: Math.ceil((to - from) / size) }, (_, bin) => from + bin * size);
  const bins = new Int32Array(length).fill(-1);
  for (let at = from; at < to; at++) bins[order ? order[at]! : at] = Math.floor((at - from) / size);
  const nameOf = lineNames(session, side);
  return {
    axis: { length, edges: [...starts, to], names: starts.map((at) => nameOf(order ? order[at]! : at)) },
    map: session.scope.own(await uploadChunk(session.backend, 'int32', bins)),
  };
}

export async function heatMap(session: Session, request: HeatMapRequest): Promise<HeatMap> {
  const { backend, scope } = session;
  const matrix = await datasetMatrix(session);
  const rows = await binned(session, request, 'rows', matrix.rows);
  const columns = await binned(session, request, 'columns', matrix.columns);
  const [height, width] = [rows.axis.names.length, columns.axis.names.length];
  const sumsOf = async (weights: Floats | undefined): Promise<Float32Array> => {
    const result = scope.own(await backend.allocate('float32', height * width));
    await backend.addToDense({
      matrix,
      weights,
      height,
      width,
      rowMap: rows.map,
      columnMap: columns.map,
      result,
    });
    return backend.read(result);
  };
  const counts = matrix.entries > 0 ? await sumsOf(undefined) : new Float32Array(0);
  const sums = matrix.entries > 0 ? matrix.values && (await sumsOf(matrix.values)) : undefined;
  const cells: HeatMap['cells'] = [];
  counts.forEach((count, at) => {
    if (count === 0) return;
    cells.push({
      row: Math.floor(at / width),
      column: at % width,
      count,
      ...(sums && { mean: sums[at]! / count }),
    });
  });
  const measure = sums ? request.measure : 'count';
  return { order: request.order, measure, rows: rows.axis, columns: columns.axis, cells };
}
