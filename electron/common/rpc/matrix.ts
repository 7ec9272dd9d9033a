import { z } from 'zod';
import {
  heatMapRequestSchema,
  type FactorError,
  type HeatMap,
  type MatrixFacts,
} from '../datasets/matrix-picture.ts';
import { recordIdSchema } from '../project/record-id.ts';
import { call, job, type Calls } from './call.ts';

export const matrixCalls = {
  facts: call(z.object({ datasetId: recordIdSchema })).returns<MatrixFacts>(),
  heatMap: call(heatMapRequestSchema.extend({ datasetId: recordIdSchema })).returns<HeatMap>(),
  /** For a finished ALS run. */
  factorErrors: job('Adding up the factors', z.object({ runId: recordIdSchema })).returns<FactorError[]>(),
} satisfies Calls;

export type MatrixEvents = Record<never, never>;
