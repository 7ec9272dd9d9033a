import { z } from 'zod';
import { backendChoiceSchema } from '../backend/device.ts';
import { matchQuerySchema } from '../../analyses/mining/match/spec.ts';
import type { GraphVertex } from '../graphs/vertex-columns.ts';
import type {
  LabelCounts,
  MatchPage,
  Neighbourhood,
  Participant,
} from '../../analyses/mining/match/pages.ts';
import { MAX_LABELLED_VERTICES } from '../../analyses/mining/pattern/pattern.ts';
import { recordIdSchema } from '../project/record-id.ts';
import type { WrittenTable } from '../table.ts';
import { call, job, type Calls } from './call.ts';

const code = z.int().min(0).max(0x7fffffff);
const limit = (most: number, usual: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(1).max(most).default(usual);

const listing = z.object({
  datasetId: recordIdSchema,
  /** A `match` run's parameters will do. */
  query: matchQuerySchema,
  /** The CPU by default: it starts at once, and is seldom what a page or a file waits for. */
  choice: backendChoiceSchema.default({ backend: 'cpu' }),
});

export const miningCalls = {
  /** Stops as soon as the page is known. It is a job because rare matches can take long to find. */
  matches: job(
    'Finding matches',
    listing.extend({
      limit: limit(1000, 50),
      after: z
        .array(code)
        .max(MAX_LABELLED_VERTICES + 1)
        .optional(),
    }),
  ).returns<MatchPage>(),
  /** Asks where to, and streams all the matches, or `limit` of them. Null if the user backs out. */
  exportMatches: job(
    'Exporting matches',
    listing.extend({
      limit: z.int().min(1).optional(),
      /** How many there are, if that is known. */
      total: z.number().optional(),
    }),
  ).returns<WrittenTable | null>(),
  /** For a `match` run with `participation`. `vertices` is how many are in any subgraph. */
  participation: call(z.object({ runId: recordIdSchema, limit: limit(1000, 50) })).returns<{
    top: Participant[];
    vertices: number;
  }>(),
  neighbourhood: call(
    z.object({
      datasetId: recordIdSchema,
      /** The codes of a match's vertices. */
      vertices: z.array(code).min(1).max(MAX_LABELLED_VERTICES),
      /** The most neighbours to add. */
      limit: limit(1000, 60),
      label: z.string().optional(),
    }),
  ).returns<Neighbourhood>(),
  labels: call(
    z.object({
      datasetId: recordIdSchema,
      owner: z.enum(['vertices', 'rows']).default('vertices'),
      attribute: z.string().optional(),
      /** Keeps the labels that contain this, in any case. */
      filter: z.string().optional(),
      limit: limit(100_000, 1000),
    }),
  ).returns<LabelCounts>(),
  /** By id or display name, the closest first. */
  findVertices: call(
    z.object({ datasetId: recordIdSchema, text: z.string(), limit: limit(1000, 20) }),
  ).returns<GraphVertex[]>(),
} satisfies Calls;

export type MiningEvents = Record<never, never>;
