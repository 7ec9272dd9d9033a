// A blend, and what it shares with the search for the best, whose model is one too. What such a run can do depends on
// its goal and its parts, so its spec is narrowed to each run.
import { z } from 'zod';
import { capitalised } from '../../../common/format.ts';
import {
  findProblems,
  parameter,
  parameterInfo,
  seedParameter,
} from '../../../common/parameters/descriptor.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { AnalysisSpec, FinishedRun, ModelSpec } from '../../spec.ts';
import {
  costChart,
  cutShortWarning,
  describeSearch,
  describeWinner,
  fewValidatedWarning,
  printedBoard,
  searchTables,
} from '../best/report.ts';
import { blendResultSchema } from '../best/results.ts';
import { defineModel } from '../model-spec.ts';
import type { Settings } from '../search-space.ts';
import { listParameters, mergeParameter, splitParameters } from '../split/parameters.ts';
import type { ModelTraits, RecommenderTask } from '../traits.ts';
import { holdOutOf, parametersFor, sharedParameters } from './part-parameters.ts';
import { ingredientSchema, ingredientsOf, partsOf, type Ingredient, type Part } from './recipe.ts';

type Result = typeof blendResultSchema;

const MOST_PARTS = 32;
const mergeInfo = parameterInfo.get(mergeParameter('sum'))!;

export const blendHoldOut = {
  ...splitParameters,
  validationFraction: parameter(z.number().min(0).max(0.9).default(0), {
    title: 'Validation share',
    help: 'The share of the training rows that the models are compared on. With 0 it is about as many as the test rows, up to a fifth.',
    advanced: true,
  }),
  merge: parameter(mergeParameter('sum').unwrap().optional(), {
    ...mergeInfo,
    help: `${mergeInfo.help} By default, the latest rating, or the sum of the counts.`,
  }),
  seed: seedParameter,
};

/** A model of ratings has no lists to be judged by. */
export function fitTask<Given extends Settings>(given: Given, task: RecommenderTask | undefined): Given {
  const own = Object.entries(given).filter(([name]) => task === 'ranking' || !(name in listParameters));
  return {
    ...Object.fromEntries(own),
    merge: given.merge ?? (task === 'rating' ? 'last' : 'sum'),
  } as Settings as Given;
}

function traitsOf(task: RecommenderTask, parts: Partial<ModelTraits>[]): ModelTraits {
  const [only] = parts.length === 1 ? parts : [];
  const isUnexplained = parts.length > 0 && parts.every(({ unexplained }) => unexplained);
  const leavesSome = parts.some(({ unexplained, remainder }) => unexplained ?? remainder);
  return {
    task,
    // It is trained again with them.
    readsValidation: true,
    withoutRatings: task === 'rating' ? 'Making lists' : undefined,
    ignoresValues: parts.every(({ ignoresValues }) => ignoresValues),
    unexplained: only
      ? only.unexplained
      : isUnexplained
        ? 'None of this blend’s models gives reasons.'
        : undefined,
    remainder: only ? only.remainder : leavesSome ? 'The rest of the blend' : undefined,
    base: parts.find(({ base }) => base)?.base,
    hasSimilar: parts.some(({ hasSimilar }) => hasSimilar),
    hasVectors: parts.some(({ hasVectors }) => hasVectors),
  };
}

/** The same model again, with no search. */
function recipeOf({ name, model, weight, parameters }: Part): Ingredient {
  const own = Object.entries(parameters).filter(([key]) => !sharedParameters.includes(key));
  return { model, name, weight, parameters: Object.fromEntries(own) };
}

type OwnPart<P extends z.ZodObject> = Pick<
  AnalysisSpec<P, Result>,
  'label' | 'summary' | 'question' | 'order' | 'title' | 'defaultsFor' | 'run'
> & {
  taskOf(parameters: Settings): RecommenderTask;
  /** The models without which it cannot start. Any other is passed over if it does not fit in memory. */
  mustFit(parameters: z.output<P>): Ingredient[];
};

export function defineBlend<P extends z.ZodObject, const Name extends string>(
  models: readonly ModelSpec[],
  { taskOf, mustFit, run, ...own }: { name: Name; parameters: P } & NoInfer<OwnPart<P>>,
): AnalysisSpec<P, Result, Name> {
  function specWith(traits: ModelTraits): AnalysisSpec<P, Result, Name> {
    const { task } = traits;
    const single = defineModel<P, Result, Name>({
      ...own,
      result: blendResultSchema,
      estimate: (question, device) => {
        const needs = mustFit(question.parameters).map(({ model, parameters = {} }) => {
          const spec = models.find(({ name }) => name === model)!;
          const whole = parametersFor(spec, question.dataset, parameters, holdOutOf(question.parameters));
          return spec.estimate({ ...question, analysis: model, parameters: whole }, device);
        });
        return needs.reduce((most, need) => (need.whole + need.host > most.whole + most.host ? need : most));
      },
      model: {
        ...traits,
        async code() {
          const { loadBlend } = await import('./parts.ts');
          return {
            code: {
              train: () => Promise.reject(new Error('A blend cannot be a part of another.')),
              load: (stored) => loadBlend(models, partsOf(stored.run.result), stored),
            },
          };
        },
        refit: ({ parameters, result }) => ({
          analysis: 'blend',
          parameters: {
            ...holdOutOf(parameters),
            models: partsOf(result).map(recipeOf),
          },
        }),
      },
    });
    const winner = (done: FinishedRun<P, Result>): string =>
      done.result.search ? `The best is ${describeWinner(done)}.` : `${capitalised(describeWinner(done))}.`;
    return {
      ...single,
      run,
      forRun,
      obstacle: (dataset, parameters) =>
        (taskOf(parameters) === task ? single : forRun({ parameters })).obstacle?.(dataset, parameters),
      tables: (done) => [...searchTables(done, task), ...single.tables(done)],
      charts: (done) => [costChart(done, task), ...single.charts(done)],
      warnings: (done) =>
        [cutShortWarning(done) ?? [], fewValidatedWarning(done) ?? [], single.warnings(done)].flat(),
      printed: (done) => [
        printedBoard(done, task),
        [describeSearch(done), winner(done)].filter(Boolean).join(' '),
        ...single.printed!(done),
      ],
    };
  }

  const narrowed = new Map<string, AnalysisSpec<P, Result, Name>>();
  function forRun({ parameters = {}, result }: Partial<RunRecord>): AnalysisSpec<P, Result, Name> {
    const names = partsOf(result).map(({ model }) => model);
    const task = taskOf(parameters);
    const key = [task, ...names].join();
    const parts = names.map((model) => models.find(({ name }) => name === model)?.model ?? {});
    if (!narrowed.has(key)) narrowed.set(key, specWith(traitsOf(task, parts)));
    return narrowed.get(key)!;
  }
  return forRun({});
}

const parameters = z.strictObject({
  models: parameter(
    z.array(ingredientSchema).min(1).max(MOST_PARTS).default(['implicit-als', 'item-neighbours']),
    {
      title: 'Models',
      help: 'The models to blend. They must all make lists, or all predict ratings.',
    },
  ),
  ...listParameters,
  ...blendHoldOut,
});

export function blendOf(models: readonly ModelSpec[]): AnalysisSpec<typeof parameters, Result, 'blend'> {
  const specOf = ({ model }: Ingredient): ModelSpec | undefined => models.find(({ name }) => name === model);
  const taskOf = (given: Settings): RecommenderTask => {
    const [first] = ingredientsOf(parameters.shape.models.safeParse(given.models).data ?? []);
    return (first && specOf(first)?.model.task) ?? 'ranking';
  };
  function problemOf(ingredient: Ingredient, task: RecommenderTask): string | undefined {
    const spec = specOf(ingredient);
    if (!spec)
      return `must be among ${models.map(({ name }) => name).join(', ')}, and "${ingredient.model}" is not`;
    if (spec.model.task !== task) return 'must all predict ratings, or all make lists';
    const shared = Object.keys(ingredient.parameters ?? {}).find((key) => sharedParameters.includes(key));
    if (shared) return `share one split, so give "${shared}" to the blend and not to ${spec.label}`;
    const [problem] = findProblems(spec, ingredient.parameters ?? {});
    return problem && `cannot hold this ${spec.label}: ${problem.message}`;
  }

  return defineBlend(models, {
    name: 'blend',
    label: 'Blend',
    summary: 'Take a weighted mean of several models, with the weights that do best on validation rows',
    question: 'best',
    order: 49,
    parameters: parameters
      .superRefine((given, context) => {
        const ingredients = ingredientsOf(given.models);
        const message = ingredients.map((one) => problemOf(one, taskOf(given))).find(Boolean);
        if (message) context.addIssue({ code: 'custom', path: ['models'], message });
      })
      .overwrite((given) => fitTask(given, taskOf(given))),
    title: (given) =>
      ingredientsOf(given.models)
        .map((one) => one.name ?? specOf(one)!.label)
        .join(' + '),
    taskOf,
    mustFit: (given) => ingredientsOf(given.models),
    async run() {
      const { runBlend } = await import('../best/run.ts');
      return {
        run: (context, given) =>
          runBlend(context, models, ingredientsOf(given.models), given) as Promise<z.output<Result>>,
      };
    },
  });
}
