import { z } from 'zod';
import type { FeedbackAdvice } from '../../analyses/recommenders/feedback.ts';
import { recordIdSchema } from '../project/record-id.ts';
import { call, type Calls } from './call.ts';

export const experimentCalls = {
  /** Whether a ratings table suits explicit or implicit ALS. */
  advice: call(z.object({ datasetId: recordIdSchema })).returns<FeedbackAdvice>(),
  /** The ids of the queued runs, in the order in which they will start. */
  waiting: call(z.void()).returns<string[]>(),
} satisfies Calls;

export type ExperimentEvents = Record<never, never>;
