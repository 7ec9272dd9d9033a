import { rowLengths, type HostArray } from '../../../common/arrays.ts';
import type { OpenColumn } from '../../../common/conditions/columns.ts';
import { openStoredColumn } from '../../../common/datasets/table-columns.ts';
import { InputError } from '../../../common/errors.ts';
import { columnsOfDataset, columnsOfRun, runIdOfColumn } from './columns.ts';
import type { VertexColumnInfo } from '../../../common/graphs/vertex-columns.ts';
import type { ArrayStore, Session } from '../../analysis.ts';
import { joinWords } from '../../mining/matching/participation.ts';

type Values = Pick<OpenColumn, 'read' | 'texts' | 'exact'>;

function ofArray(array: HostArray<'int32' | 'float32' | 'float64'>, first = 0): Values {
  return { read: (start, count) => array.read(first + start, count) };
}

function degrees({ views, dataset }: Session, of: 'all' | 'in' | 'out'): Values {
  if (of === 'out') return ofArray(views.outDegrees(dataset));
  const graph = views.incomingArcs(dataset, { directed: of === 'in', weighted: false });
  return { read: (start, count) => rowLengths(graph, start, count) };
}

function wideCounts(array: HostArray<'uint64'>, vertices: number): Values {
  const width = array.length / vertices;
  return {
    read(start, count) {
      const words = array.read(start * width, count * width);
      const halves = new Uint32Array(words.buffer, words.byteOffset, 2 * words.length);
      const counts = new Float64Array(count);
      for (let row = 0; row < count; row++)
        for (let at = 2 * width - 1; at >= 0; at--)
          counts[row] = counts[row]! * 2 ** 32 + halves[2 * width * row + at]!;
      return counts;
    },
    exact: (code) => joinWords(array.read(code * width, width)),
  };
}

function valuesOf(session: Session, info: VertexColumnInfo, arrays: ArrayStore | undefined): Values {
  const { source } = info;
  const { dataset, views } = session;
  const vertices = dataset.ids('vertices').length;
  switch (source.type) {
    case 'degree':
      return degrees(session, source.of);
    case 'total':
      return ofArray(views.weightTotals(dataset, source.of));
    case 'attribute':
      return openStoredColumn(dataset, 'vertices', info);
    case 'array':
      return ofArray(arrays!.open(source.array, source.dtype), source.place * vertices);
    case 'labels': {
      const { texts } = views.labels(dataset, 'vertices', source.attribute);
      return { ...ofArray(arrays!.open(source.array, 'int32')), texts };
    }
    case 'wide-counts':
      return wideCounts(arrays!.open(source.array, 'uint64'), vertices);
  }
}

/** One of `vertexColumnsOf` the session's dataset. It can be read until the session ends. */
export function openVertexColumn(session: Session, key: string): OpenColumn {
  const { record } = session.dataset;
  const runId = runIdOfColumn(key);
  const run = runId === undefined ? undefined : session.openRun(runId);
  const columns = run?.record.datasetId === record.id ? columnsOfRun(run.record) : columnsOfDataset(record);
  const info = columns.find((column) => column.key === key);
  if (!info) throw new InputError(`${record.name} has no vertex column "${key}".`);
  return { ...info, ...valuesOf(session, info, run?.arrays) };
}
