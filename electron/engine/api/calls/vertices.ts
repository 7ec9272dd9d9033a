import { z } from 'zod';
import { topScores } from '../../../analyses/graph/pagerank/run.ts';
import { openVertexColumn } from '../../../analyses/graph/vertices/open-column.ts';
import { vertexPage } from '../../../analyses/graph/vertices/table.ts';
import { vertexQuerySchema } from '../../../common/graphs/vertex-table.ts';
import { vertexTable } from '../../export/vertex-table.ts';
import { writeTable } from '../../export/write-table.ts';
import { call, ofDataset, writtenPath } from '../call.ts';
import { inSession } from '../in-session.ts';

const table = ofDataset.extend({ query: vertexQuerySchema });

export const verticesCalls = {
  page: call(table.extend({ start: z.int().min(0), count: z.int().min(0).max(10_000) })).work(
    'queries',
    inSession(vertexPage),
  ),

  /** Writes every row of the table. */
  export: call(table.extend({ file: writtenPath })).work(
    'files',
    inSession(async (session, { query, file }) =>
      writeTable(file, await vertexTable(session, query), session),
    ),
  ),

  topScores: call(ofDataset.extend({ column: z.string(), count: z.int().min(0) })).work(
    'queries',
    inSession((session, { column, count }) => {
      const { dataset } = session;
      const scores = openVertexColumn(session, column).read(0, dataset.ids('vertices').length);
      return topScores(dataset, new Float64Array(scores), count);
    }),
  ),
};
