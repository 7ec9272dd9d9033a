import { z } from 'zod';
import type { DatasetRecord } from '../dataset.ts';
import { explorationSchema, MOST_SAMPLED_VERTICES, type GraphSample } from '../graphs/exploration.ts';
import type { GraphVertex, VertexValue } from '../graphs/vertex-columns.ts';
import { recordIdSchema } from '../project/record-id.ts';
import { similarityOptionsSchema } from '../../analyses/recommenders/questions/similarity-graph.ts';
import { call, job, type Calls } from './call.ts';

const subject = z.object({ datasetId: recordIdSchema });
const sampling = subject.extend({ exploration: explorationSchema });
const name = z.string().min(1).optional();

/** Each job adds a dataset to the project. */
export const explorerCalls = {
  /** The vertices with the most neighbours. */
  hubs: call(subject).returns<(GraphVertex & { degree: number })[]>(),
  sample: call(sampling).returns<GraphSample>(),
  /** One vertex column, at the vertices with these codes. */
  values: call(
    subject.extend({ key: z.string(), codes: z.array(z.int().min(0)).max(MOST_SAMPLED_VERTICES) }),
  ).returns<VertexValue[]>(),
  saveSample: job('Saving the sample', sampling.extend({ name })).returns<DatasetRecord>(),
  ratingsGraph: job('Making the user-item graph', subject.extend({ name })).returns<DatasetRecord>(),
  similarityGraph: job(
    'Making the similarity graph',
    z.object({ runId: recordIdSchema, options: similarityOptionsSchema, name }),
  ).returns<DatasetRecord>(),
} satisfies Calls;

export type ExplorerEvents = Record<never, never>;
