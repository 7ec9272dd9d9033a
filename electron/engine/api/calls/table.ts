import { z } from 'zod';
import { topScores } from '../../../analyses/graph/pagerank/top-scores.ts';
import { openVertexColumn } from '../../../analyses/graph/vertices/open-column.ts';
import { tablePage } from '../../datasets/table.ts';
import { tableQuerySchema } from '../../../common/datasets/table-query.ts';
import { queryTable } from '../../export/query-table.ts';
import { writeTable } from '../../export/write-table.ts';
import { call, job, ofDataset, writtenPath } from '../call.ts';
import { inSession } from '../in-session.ts';

const table = ofDataset.extend({ query: tableQuerySchema });

export const tableCalls = {
  /** A job, so that a long sort can be cancelled. */
  page: job(
    'Reading the table',
    table.extend({ start: z.int().min(0), count: z.int().min(0).max(10_000) }),
  ).work('queries', inSession(tablePage)),

  /** Writes every row of the table. */
  export: call(table.extend({ file: writtenPath })).work(
    'files',
    inSession(async (session, request) =>
      writeTable(request.file, await queryTable(session, request), session),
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
