// What a search records: each try, and the leaderboard, which its history also holds row by row as it changes.
import { z } from 'zod';
import type { HistoryPoint, RunRecord } from '../../../common/run.ts';
import { partSchema, scaleSchema } from '../blend/recipe.ts';

const settings = z.record(z.string(), z.unknown());
const interval = z.object({ mean: z.number(), low: z.number(), high: z.number() });

export const BLEND = 'Blend';

export const trySchema = z.object({
  name: z.string(),
  /** Those that differ from the model's defaults. */
  settings,
  /** Where it stood on each ladder, by its parameters or by its own choice. */
  used: settings,
  /** What tuning wants low. Null for settings that could not be trained. */
  loss: z.number().nullable(),
  /** It had fewer rounds than it should, for lack of time. */
  isCut: z.boolean().optional(),
  seconds: z.number(),
  /** The part of those seconds that answering took. */
  answerSeconds: z.number(),
  /** These two are kept of a try that was its model's best so far. */
  rounds: z.int().optional(),
  scale: scaleSchema.optional(),
});
export type Try = z.infer<typeof trySchema>;

const statusSchema = z.enum(['tuning', 'settled', 'dropped', 'unfinished']);
export type Status = z.infer<typeof statusSchema>;

const standingSchema = z.object({
  name: z.string(),
  /** Its settings, or a blend's parts, in words. */
  detail: z.string(),
  /** NDCG or RMSE on the validation rows. */
  figure: interval,
  /** Its figure less the leader's, paired by user. */
  difference: interval.extend({ users: z.int() }),
  isLeader: z.boolean(),
  /** To train it once. */
  seconds: z.number(),
  tries: z.int(),
  status: statusSchema,
});
export type Standing = z.infer<typeof standingSchema>;

const searchSchema = z.object({
  /** Why it ended: nothing left was worth a try, the time ran out, or the user stopped it. */
  end: z.enum(['settled', 'budget', 'stopped']),
  validatedBy: z.enum(['random', 'user', 'time', 'last', 'folds']),
  validationRows: z.int(),
  validationUsers: z.int(),
});
export type SearchFacts = z.infer<typeof searchSchema>;

/** It also has every field of a single model's result. */
export const blendResultSchema = z.looseObject({
  testRmse: z.number().nullable().optional(),
  ndcg: z.number().nullable().optional(),
  parts: z.array(partSchema).min(1),
  /** The leader first. These are empty, and `search` is absent, for a blend whose weights were given. */
  leaderboard: z.array(standingSchema),
  passedOver: z.array(z.object({ name: z.string(), reason: z.string() })),
  tries: z.array(trySchema),
  search: searchSchema.optional(),
});
export type BlendResult = z.infer<typeof blendResultSchema>;

export function searchOf({ result }: Pick<RunRecord, 'result'>): SearchFacts | undefined {
  return result?.search as SearchFacts | undefined;
}

export function pointOf({ figure, difference, isLeader, ...row }: Standing): HistoryPoint {
  return {
    ...row,
    ...figure,
    difference: difference.mean,
    differenceLow: difference.low,
    differenceHigh: difference.high,
    users: difference.users,
    leads: Number(isLeader),
  };
}

function standingOf(point: HistoryPoint): Standing | undefined {
  const { mean, low, high, difference, differenceLow, differenceHigh, users, leads } = point;
  return standingSchema.safeParse({
    ...point,
    figure: { mean, low, high },
    difference: { mean: difference, low: differenceLow, high: differenceHigh, users },
    isLeader: leads === 1,
  }).data;
}

/** The leader, and then the others by their distance from it. */
export function inOrder(rows: Standing[]): Standing[] {
  const distance = (row: Standing): number => (row.isLeader ? -1 : Math.abs(row.difference.mean));
  return rows.toSorted((a, b) => distance(a) - distance(b));
}

/** As it stands, also while the search goes on. A point with a name alone takes that row off. */
export function leaderboardOf({ result, history }: Pick<RunRecord, 'result' | 'history'>): Standing[] {
  if (result) return result.leaderboard as Standing[];
  const latest = new Map(history.map((point) => [point.name, point]));
  return inOrder([...latest.values()].flatMap((point) => standingOf(point) ?? []));
}
