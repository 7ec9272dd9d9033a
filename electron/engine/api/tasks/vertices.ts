import { topScores } from '../../../analyses/graph/pagerank/run.ts';
import { openVertexColumn } from '../../../analyses/graph/vertices/open-column.ts';
import { vertexPage } from '../../../analyses/graph/vertices/table.ts';
import type { VertexQuery } from '../../../common/graphs/vertex-table.ts';
import { vertexTable } from '../../export/vertex-table.ts';
import { writeTable } from '../../export/write-table.ts';
import { inSession } from './in-session.ts';
import type { Tasks } from './task.ts';

export const verticesTasks = {
  page: inSession(vertexPage),
  export: inSession(async (session, { query, file }: { query: VertexQuery; file: string }) =>
    writeTable(file, await vertexTable(session, query), session),
  ),
  topScores: inSession((session, { column, count }: { column: string; count: number }) => {
    const { dataset } = session;
    const scores = openVertexColumn(session, column).read(0, dataset.ids('vertices').length);
    return topScores(dataset, new Float64Array(scores), count);
  }),
} satisfies Tasks;
