// The search for the best recommender. It names no model: each says in its own spec what may be tried.
import { z } from 'zod';
import { readDuration } from '../../../common/duration.ts';
import { parameter, parameterInfo } from '../../../common/parameters/descriptor.ts';
import { recordIdSchema } from '../../../common/project/record-id.ts';
import type { AnalysisSpec, ModelSpec } from '../../spec.ts';
import { blendHoldOut, defineBlend, fitTask } from '../blend/spec.ts';
import type { DataShape, Entry, Settings } from '../search-space.ts';
import { listParameters } from '../split/parameters.ts';
import type { RecommenderTask } from '../traits.ts';
import type { blendResultSchema, BlendResult } from './results.ts';

export const BEST = 'best';

export const goalTasks = { ratings: 'rating', lists: 'ranking' } as const;
export type Goal = keyof typeof goalTasks;

const forLists = Object.entries(listParameters).map(([name, schema]) => [
  name,
  parameter(schema.clone(), {
    ...parameterInfo.get(schema)!,
    onlyWhen: { goal: 'lists' },
    advanced: name !== 'includeSeen',
  }),
]);

const parameters = z.strictObject({
  goal: parameter(z.enum(['ratings', 'lists']).optional(), {
    title: 'Goal',
    help: 'Whether to predict ratings, judged by RMSE, or to make lists, judged by NDCG. By default it is what the values suggest.',
    choices: { ratings: 'Predict ratings', lists: 'Make lists' },
    fromData: true,
  }),
  ...(Object.fromEntries(forLists) as typeof listParameters),
  budget: parameter(
    z
      .string()
      .refine((text) => readDuration(text)! >= 1, 'must be a time of a second or more, such as 30s, 5m or 1h')
      .default('5m'),
    {
      title: 'Time budget',
      help: 'The longest that it may take, such as 30s, 5m or 1h. It ends sooner when nothing is left to gain.',
    },
  ),
  ...blendHoldOut,
  split: parameter(blendHoldOut.split.clone(), {
    ...parameterInfo.get(blendHoldOut.split)!,
    help: 'Which rows are held out, for the test and for validation. By default it is by time if the data has times, unless a test dataset is plainly not later.',
    fromData: true,
  }),
  models: parameter(z.array(z.string()).min(1).optional(), {
    title: 'Models',
    help: 'Tries only these. By default it tries all that suit the goal.',
    advanced: true,
  }),
  goOnFrom: parameter(recordIdSchema.optional(), {
    title: 'Go on from',
    help: 'A search that was stopped or ran out of time. Its tries are not made again.',
    refersTo: 'run',
    advanced: true,
  }),
});

function taskOf({ goal }: Settings): RecommenderTask {
  return goal === 'ratings' ? 'rating' : 'ranking';
}

export function bestOf(
  models: readonly ModelSpec[],
): AnalysisSpec<typeof parameters, typeof blendResultSchema, typeof BEST> {
  const suiting = (given: Settings): ModelSpec[] =>
    models.filter(({ model }) => model.search && model.task === taskOf(given));

  return defineBlend(models, {
    name: BEST,
    label: 'Find the best',
    summary: 'Try the recommenders that suit the data, tune them, blend them, and keep the best',
    question: 'best',
    order: 1,
    parameters: parameters
      .superRefine((given, context) => {
        const names = suiting(given).map(({ name }) => name);
        const other = given.models?.find((name) => !names.includes(name));
        const message = `must be among ${names.join(', ')} for this goal, and "${other}" is not`;
        if (other !== undefined) context.addIssue({ code: 'custom', path: ['models'], message });
      })
      .overwrite((given) => fitTask({ ...given, goal: given.goal ?? 'lists' }, taskOf(given))),
    defaultsFor: ({ hasTime }) => ({ split: hasTime ? 'time' : 'random' }),
    title: ({ goal, top, includeSeen }) =>
      goal === 'ratings'
        ? 'The best predictor of ratings'
        : `The best top ${top}${includeSeen ? ', with seen items' : ''}`,
    taskOf,
    mustFit: (given) => [{ model: given.models?.[0] ?? suiting(given)[0]!.name }],
    async run() {
      const { runSearch } = await import('./run.ts');
      return {
        run(context, given) {
          const entriesFor = (shape: DataShape): [ModelSpec, Entry][] =>
            suiting(given)
              .filter(({ name }) => given.models?.includes(name) ?? true)
              .flatMap((spec) => spec.model.search!(shape).map((entry): [ModelSpec, Entry] => [spec, entry]));
          const request = {
            task: taskOf(given),
            parameters: given,
            seconds: readDuration(given.budget)!,
            entriesFor,
          };
          return runSearch(context, request) as Promise<BlendResult>;
        },
      };
    },
  });
}
