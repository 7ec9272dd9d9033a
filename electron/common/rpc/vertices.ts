import { z } from 'zod';
import { vertexQuerySchema, type VertexPage } from '../graphs/vertex-table.ts';
import { recordIdSchema } from '../project/record-id.ts';
import type { WrittenTable } from '../table.ts';
import { call, job, type Calls } from './call.ts';

const table = z.object({ datasetId: recordIdSchema, query: vertexQuerySchema });

export const verticesCalls = {
  page: call(table.extend({ start: z.int().min(0), count: z.int().min(0).max(1000) })).returns<VertexPage>(),
  /** Asks where to, and writes every row of the table. Null if the user backs out. */
  export: job('Exporting vertices', table).returns<WrittenTable | null>(),
} satisfies Calls;

export type VerticesEvents = Record<never, never>;
