import { z } from 'zod';

const metric = z.number().nullable();

const ratingErrorsSchema = z.object({ rmse: z.number(), mae: z.number() });
export type RatingErrors = z.infer<typeof ratingErrorsSchema>;

/** All at k, and means over the users. */
const accuracy = { precision: metric, recall: metric, ndcg: metric, map: metric, hitRate: metric };

/** Those after the first are absent from a format-1 run. */
const spreadSchema = z.object({
  coverage: metric,
  /** The mean share of the users who have a listed item. */
  popularity: metric.optional(),
  /** The mean of −log₂ of that share, in bits. */
  novelty: metric.optional(),
  /** The Gini index of the items' places in lists. */
  concentration: metric.optional(),
});
export type ListSpread = z.infer<typeof spreadSchema>;

export const rankingSchema = z.object({ ...accuracy, ...spreadSchema.shape });
export type Ranking = z.infer<typeof rankingSchema>;

/** 95%, over the users. */
const intervalSchema = z.object({ mean: z.number(), low: z.number(), high: z.number() });

/** The test rows whose rating, or whose user's or item's training ratings, lie from `least` to `most`. */
const groupFields = { least: z.number(), most: z.number(), rows: z.int() };

const errorGroupSchema = z.object({
  ...groupFields,
  rmse: z.number(),
  mae: z.number(),
  bias: z.number(),
});
export type ErrorGroup = z.infer<typeof errorGroupSchema>;

/** `found` is the share of the group's rows that made their user's list. */
const hitGroupSchema = z.object({ ...groupFields, found: z.number() });
export type HitGroup = z.infer<typeof hitGroupSchema>;

const trainingFields = {
  /** Test rows whose user or item has no training rating. */
  coldRows: z.int(),
  /** Held-out rows whose pair was trained on after all. Of ratings, those among `repeatRows` were left out. */
  leakedRows: z.int().optional(),
  /** Held-out pairs that the user already had. They are among the test rows only if lists may hold seen items. */
  repeatRows: z.int().optional(),
  trainRows: z.int(),
  validationRows: z.int(),
  testRows: z.int(),
  /** The users that the test figures come from. */
  testUsers: z.int().optional(),
  /** By the name of the figure. */
  intervals: z.record(z.string(), intervalSchema).optional(),
  /** The run's NDCG or RMSE less a baseline's, paired by user. */
  againstBaselines: z.record(z.string(), intervalSchema.extend({ users: z.int() })).optional(),
  /** The figures at each length of list that was asked for. */
  atK: z.array(z.object({ k: z.int(), ...accuracy })).optional(),
  /** The iteration whose model was kept: the last, unless training stopped early. 0 for a model made in one go. */
  keptIteration: z.int(),
  /** The lowest precision that any step multiplied in. */
  arithmetic: z.enum(['float16', 'float32']),
};

const errors = { trainRmse: z.number(), testRmse: metric, validationRmse: z.number().optional() };

export const explicitResultSchema = z.object({
  ...errors,
  trainMae: z.number(),
  testMae: metric,
  history: z.array(z.object({ iteration: z.int(), ...errors })),
  ...trainingFields,
  /** The training mean. */
  mean: z.number(),
  /** Of its default lists, which have `top` items, for `listUsers` users. A hit is a test rating from `likedFrom` up. */
  ...rankingSchema.partial().shape,
  top: z.int().optional(),
  listUsers: z.int().optional(),
  likedFrom: z.number().optional(),
  /** The ratings that an item needs to be in them. */
  wellRatedFrom: z.int().optional(),
  /** On the test rows; null without any. */
  baselines: z
    .object({ mean: ratingErrorsSchema, biases: ratingErrorsSchema, popular: rankingSchema.optional() })
    .nullable(),
  diagnostics: z
    .object({
      byRating: z.array(errorGroupSchema),
      byUserActivity: z.array(errorGroupSchema),
      byItemActivity: z.array(errorGroupSchema),
    })
    .nullable(),
});
export type ExplicitResult = z.infer<typeof explicitResultSchema>;

const progress = { loss: z.number().optional(), validationNdcg: z.number().optional() };

export const implicitResultSchema = z.object({
  ...rankingSchema.shape,
  ...progress,
  history: z.array(
    z.object({ iteration: z.int(), ...progress, precision: metric, recall: metric, ndcg: metric }),
  ),
  ...trainingFields,
  /** Pairs whose value is 0 or less, such as a purchase that was returned. They are neither trained nor tested on. */
  unchosenPairs: z.int().optional(),
  /** How many of the test users the history's metrics are taken from. */
  historyUsers: z.int(),
  /** Present when the final metrics come from a sample of the test users. The margin is half of a 95% interval. */
  sample: z.object({ users: z.int(), ndcgMargin: z.number() }).optional(),
  /** Present when some test users were never trained. `cold` are they, and `all` they and the others together. */
  byCohort: z.record(z.enum(['cold', 'all']), z.object({ users: z.int(), ...accuracy })).optional(),
  baselines: z.object({ popular: rankingSchema }).catchall(rankingSchema).nullable(),
  diagnostics: z
    .object({ byUserActivity: z.array(hitGroupSchema), byItemActivity: z.array(hitGroupSchema) })
    .nullable(),
});
export type ImplicitResult = z.infer<typeof implicitResultSchema>;
