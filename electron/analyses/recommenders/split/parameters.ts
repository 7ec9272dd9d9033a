import { z } from 'zod';
import type { DatasetRecord } from '../../../common/dataset.ts';
import { recordIdSchema } from '../../../common/project/record-id.ts';
import { parameter } from '../../../common/parameters/descriptor.ts';
import { MAX_LIST_LENGTH, roundTitle } from '../traits.ts';

const EARLY_STOPPING_SHARE = 0.1;
export const USUAL_CUTOFFS = [5, 20];

/** How any recommender divides its ratings. */
export const splitParameters = {
  testDataset: parameter(recordIdSchema.optional(), {
    title: 'Test dataset',
    help: 'Tests on the rows of another dataset, and trains on all of this one.',
    refersTo: 'dataset',
  }),
  split: parameter(z.enum(['random', 'user', 'time', 'last', 'folds']).default('random'), {
    title: 'Split',
    help: 'Which rows are held out. Splitting by time is the closest to real use, and the hardest.',
    choices: {
      random: 'At random',
      user: 'A share of each user’s',
      time: 'The latest, by time',
      last: 'Each user’s last moment',
      folds: 'One of k folds',
    },
  }),
  testFraction: parameter(z.number().min(0).max(0.9).default(0.2), {
    title: 'Test share',
    help: 'The share of the rows held out for testing. With 0, all of them are trained on.',
    onlyWhen: { testDataset: undefined, split: ['random', 'user', 'time'] },
  }),
  folds: parameter(z.int().min(2).max(100).default(5), {
    title: 'Folds',
    help: 'How many parts the rows are dealt into.',
    onlyWhen: { testDataset: undefined, split: 'folds' },
  }),
  fold: parameter(z.int().min(1).max(100).default(1), {
    title: 'Test fold',
    help: 'The part to test on. Sweep it over every fold to cross-validate.',
    onlyWhen: { testDataset: undefined, split: 'folds' },
  }),
  validationFraction: parameter(z.number().min(0).max(0.9).default(0), {
    title: 'Validation share',
    help: `The share of the training rows set aside for tuning. Stopping early takes ${EARLY_STOPPING_SHARE} if this is 0.`,
    advanced: true,
  }),
};

const mergeRule = z.enum(['last', 'mean', 'sum']);
export type MergeRule = z.infer<typeof mergeRule>;

/** The lists that a ranking model is judged by. */
export const listParameters = {
  top: parameter(z.int().min(1).max(MAX_LIST_LENGTH).default(10), {
    title: 'List length (k)',
    help: 'How many items of each user’s list the metrics look at.',
  }),
  cutoffs: parameter(z.array(z.int().min(1).max(MAX_LIST_LENGTH)).max(10).default(USUAL_CUTOFFS), {
    title: 'Other list lengths',
    help: 'The test figures are given for these too.',
    advanced: true,
  }),
  includeSeen: parameter(z.boolean().default(false), {
    title: 'Include seen items',
    help: 'Lets a list hold items that the user already has, and counts buying or playing one again as a hit.',
  }),
};

/** Each changes which rows are held out, or what a figure measured on them means. */
export const holdOutParameters = [...Object.keys(splitParameters), 'top', 'includeSeen', 'merge', 'seed'];

export function mergeParameter(merge: MergeRule): z.ZodDefault<typeof mergeRule> {
  return parameter(mergeRule.default(merge), {
    title: 'Repeated rows',
    help: 'What to keep when a user has more than one row for an item.',
    choices: { last: 'The latest', mean: 'Their mean', sum: 'Their sum' },
    advanced: true,
  });
}

/** For a model that trains in rounds. */
export function stoppingParameters(
  round: 'iteration' | 'epoch',
  stopsEarly: boolean,
  patience: number,
): { earlyStopping: z.ZodDefault<z.ZodBoolean>; patience: z.ZodDefault<z.ZodNumber> } {
  return {
    earlyStopping: parameter(z.boolean().default(stopsEarly), {
      title: 'Stop early',
      help: `Stops when the validation part no longer improves, and keeps the best ${round}.`,
    }),
    patience: parameter(z.int().min(1).max(1000).default(patience), {
      title: 'Patience',
      help: `${roundTitle({ round })}s without improvement before stopping.`,
      onlyWhen: { earlyStopping: true },
      advanced: true,
    }),
  };
}

export type SplitParameters = z.output<z.ZodObject<typeof splitParameters>>;

export function withSplitRules<
  Schema extends z.ZodType<Partial<SplitParameters> & { earlyStopping?: boolean }>,
>(schema: Schema): Schema {
  return schema
    .refine(({ split, fold, folds }) => split !== 'folds' || fold! <= folds!, {
      path: ['fold'],
      message: 'cannot be more than the number of folds',
    })
    .refine(
      ({ split, testDataset, validationFraction = 0, earlyStopping }) =>
        split === 'random' || testDataset === undefined || validationFraction > 0 || !!earlyStopping,
      {
        path: ['split'],
        message: 'has nothing to divide when there is a test dataset and no validation share',
      },
    )
    .overwrite((given) =>
      given.earlyStopping && given.validationFraction === 0
        ? { ...given, validationFraction: EARLY_STOPPING_SHARE }
        : given,
    );
}

/** `alternative` is the analysis to suggest for data without ratings. */
export function ratingsObstacle(
  { name, kind, hasValue, location }: DatasetRecord,
  alternative: string,
): string | undefined {
  if (kind !== 'ratings' || hasValue || location) return undefined;
  return `${name} has no rating column. ${alternative} works without one.`;
}

export function splitObstacle(
  { name, hasTime }: DatasetRecord,
  { split }: Record<string, unknown>,
): string | undefined {
  if (hasTime || (split !== 'time' && split !== 'last')) return undefined;
  return `This split needs a time column, and ${name} has none. Choose another split.`;
}
