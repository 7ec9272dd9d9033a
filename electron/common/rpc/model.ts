import { z } from 'zod';
import { backendChoiceSchema } from '../backend/device.ts';
import { MAX_LIST_LENGTH } from '../../analyses/recommenders/least-squares/parameters.ts';
import { readingOptionsSchema, columnSchema } from '../import/options.ts';
import { recordIdSchema } from '../project/record-id.ts';
import { listSettingsSchema } from '../datasets/list-settings.ts';
import {
  givenRatingSchema,
  restrictionSchema,
  type HistoryRow,
  type ItemList,
  type ItemMap,
  type ModelOverview,
  type Named,
  type NewUserRecommendations,
  type PairScores,
  type Recommendations,
  type SimilarItems,
} from '../../analyses/recommenders/questions/answers.ts';
import type { WrittenTable } from '../table.ts';
import { call, chosenPath, job, type Calls } from './call.ts';

const MOST_MAP_POINTS = 10_000;

const length = z.int().min(1).max(MAX_LIST_LENGTH);
const ofRun = z.object({ runId: recordIdSchema });
const list = ofRun.extend({
  top: length,
  restriction: restrictionSchema.optional(),
  includeSeen: z.boolean().optional(),
});

export const pairsOptionsSchema = readingOptionsSchema.extend({
  user: columnSchema.optional(),
  item: columnSchema.optional(),
});
const pairsFile = z.object({ file: chosenPath, options: pairsOptionsSchema });
export type PairsFile = z.infer<typeof pairsFile>;

/** Null if the user backs out of the dialog. */
type Written = WrittenTable | null;

export const modelCalls = {
  overview: call(ofRun).returns<ModelOverview>(),
  /** By id or name, the closest first. Without any text, those with the most ratings. */
  search: call(ofRun.extend({ side: z.enum(['users', 'items']), text: z.string(), limit: length })).returns<
    Named[]
  >(),
  /** The highest values first. */
  history: call(ofRun.extend({ user: z.string(), start: z.int().min(0), count: length })).returns<{
    rows: HistoryRow[];
    total: number;
  }>(),
  recommend: call(list.extend({ user: z.string() })).returns<Recommendations>(),
  recommendToNewUser: call(
    list.extend({ ratings: z.array(givenRatingSchema) }),
  ).returns<NewUserRecommendations>(),
  similar: call(list.extend({ item: z.string() })).returns<SimilarItems>(),
  /** Changes the settings that are given, and clears those given as undefined. The dataset's models share them. */
  changeLists: call(
    z.object({ datasetId: recordIdSchema, changes: listSettingsSchema.extend({ top: length.optional() }) }),
  ).returns(),
  map: job(
    'Mapping the items',
    ofRun.extend({ size: z.int().min(1).max(MOST_MAP_POINTS) }),
  ).returns<ItemMap>(),
  /** Asks for a file of item ids or names. */
  readItemList: job('Reading the list', ofRun).returns<ItemList | null>(),
  /** Asks for a file of user-item pairs, and scores it. */
  scorePairs: job('Scoring pairs', ofRun).returns<(PairScores & { source: PairsFile }) | null>(),
  exportPairs: job('Exporting scores', ofRun.extend({ source: pairsFile, rows: z.int().default(0) })).returns<
    (PairScores & { source: PairsFile; file: string }) | null
  >(),
  exportTopLists: job(
    'Exporting recommendations',
    list.extend({ choice: backendChoiceSchema }),
  ).returns<Written>(),
  /** Queues the new run, and returns its id. */
  refit: call(ofRun.extend({ choice: backendChoiceSchema })).returns<string>(),
} satisfies Calls;

export type ModelEvents = Record<never, never>;
