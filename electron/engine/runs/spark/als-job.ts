// MLlib's explicit model is Weft's without biases. For the implicit one, Weft sends each confidence less 1 as the
// rating, with α = 1, and the job translates λ: see resources/spark/weft_als.py.
import { z } from 'zod';
import { rankingRidge, ratingRidge } from '../../../analyses/recommenders/least-squares/ridge.ts';
import { traitsOf } from '../../../analyses/recommenders/recommenders.ts';
import { requireRatings, splitOf } from '../../../analyses/recommenders/split/split.ts';
import type { Checkpoints, Session } from '../../../analyses/analysis.ts';
import { runAnalysis, specNamed } from '../../../analyses/specs.ts';
import type { DatasetRecord } from '../../../common/dataset.ts';
import { als } from '../../../analyses/recommenders/models/als/spec.ts';
import { implicitAls } from '../../../analyses/recommenders/models/implicit-als/spec.ts';
import { parseParameters, type ParametersOf } from '../../../common/parameters/descriptor.ts';
import {
  explicitResultSchema,
  implicitResultSchema,
} from '../../../analyses/recommenders/evaluate/results.ts';
import { InputError } from '../../../common/errors.ts';
import type { RunRecord } from '../../../common/run.ts';
import { RATINGS_STAY_AWAY } from '../../../common/spark/location.ts';
import { ArrayFolder } from '../../project/storage/array-folder.ts';
import { checkedLocation, locationTask, type Adopted, type SparkJob } from './job.ts';
import { writeNoRows } from './location-dataset.ts';

type AlsParameters = ParametersOf<typeof als> | ParametersOf<typeof implicitAls>;

const size = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);
const fitSchema = z.object({ users: size, items: size, penalty: z.number().positive() });
const locationFitSchema = fitSchema.extend({
  scale: z.object({ least: z.number(), most: z.number(), median: z.number(), step: z.number().positive() }),
});
const filledIn = { history: true, keptIteration: true, arithmetic: true, diagnostics: true } as const;
const explicitScores = z.object({ scores: explicitResultSchema.omit(filledIn) });
const implicitScores = z.object({ scores: implicitResultSchema.omit({ ...filledIn, historyUsers: true }) });

const noCheckpoints: Checkpoints = { latest: () => undefined, saveIfDue: async () => {} };

function parametersOf({ analysis, parameters }: RunRecord): AlsParameters {
  return parseParameters(specNamed(analysis), parameters) as AlsParameters;
}

function modelTask(parameters: AlsParameters, lambda: number): SparkJob['task'] {
  const { factors, iterations, seed } = parameters;
  return { kind: 'als', implicit: 'alpha' in parameters, factors, lambda, iterations, seed };
}

function differences(parameters: AlsParameters, lambda: number, penalty: number): Omit<Adopted, 'result'> {
  const notes = [
    'MLlib solves exactly, from a random start of its own, and reports only its last iteration.',
  ];
  if ('alpha' in parameters) {
    notes.push(
      `MLlib weights λ by each user's and item's ratings, so λ = ${lambda} became regParam = ${Number(penalty.toPrecision(4))}. The model is close to a local run's, and not the same.`,
    );
  }
  return { changed: { solver: 'exact' }, notes };
}

/** Weft splits the ratings and evaluates the model, exactly as in a local run. Spark sees only codes. */
export function alsJob(session: Session, run: RunRecord, scratch: string): SparkJob {
  const parameters = parametersOf(run);
  const implicit = 'alpha' in parameters;
  requireRatings(session, parameters, traitsOf(run));
  const split = splitOf(session, parameters);
  const { rows: users, columns: items } = split.train;
  const { lambda } = implicit
    ? rankingRidge(session, split, { ...parameters, ridgeExponent: 0 })
    : ratingRidge(parameters, split.profile);
  return {
    task: { ...modelTask(parameters, lambda), users, items },
    matrix: implicit ? session.views.confidenceWeights(split, parameters) : split.train,
    async adopt(answered, arrays) {
      const { penalty } = answered.answer(fitSchema);
      const fitted = new ArrayFolder(scratch);
      try {
        await answered.take(fitted, 'user-factors', 'float32', [users, parameters.factors]);
        await answered.take(fitted, 'item-factors', 'float32', [items, parameters.factors]);
        const context = { ...session, arrays, fitted, checkpoints: noCheckpoints, record(): void {} };
        const flat = implicit && { ridgeExponent: 0 };
        const result = await runAnalysis(run.analysis, context, { ...run.parameters, ...flat });
        return { result, ...differences(parameters, lambda, penalty) };
      } finally {
        fitted.close();
      }
    },
  };
}

function splitTask({ split, folds, fold, testFraction }: AlsParameters, test?: DatasetRecord): object {
  if (!test) return split === 'folds' ? { folds, fold } : { testFraction };
  if (test.location && test.kind === 'ratings') return { testLocation: checkedLocation(test) };
  throw new InputError(`A location is tested on another location of ratings, and ${test.name} is not one.`);
}

/** The job splits and evaluates too. The ids come back with the run, since a location's contents may change. */
export function locationAlsJob(dataset: DatasetRecord, run: RunRecord, datasets: DatasetRecord[]): SparkJob {
  const parameters = parametersOf(run);
  const { merge, validationFraction, factors, iterations, testDataset } = parameters;
  const lambda = parameters.lambda!;
  const test = datasets.find(({ id }) => id === testDataset);
  if (testDataset !== undefined && !test)
    throw new InputError('The test dataset is no longer in the project.');
  const ranking = 'alpha' in parameters && {
    alpha: parameters.alpha,
    confidence: parameters.confidence,
    top: parameters.top,
  };
  return {
    task: {
      ...modelTask(parameters, lambda),
      ...locationTask(dataset),
      ...splitTask(parameters, test),
      ...ranking,
      merge,
      validationFraction,
    },
    async adopt(answered, arrays) {
      const { users, items, penalty, scale } = answered.answer(locationFitSchema);
      for (const [side, count] of Object.entries({ user: users, item: items })) {
        await answered.take(arrays, `${side}-factors`, 'float32', [count, factors]);
        await answered.take(arrays, `${side}-counts`, 'int32', [count]);
        await answered.takeTexts(arrays, `${side}s`, count);
      }
      writeNoRows(arrays, 'ratings');
      const { scores } = answered.answer(ranking ? implicitScores : explicitScores);
      // The history's own schema picks its fields from among the scores.
      const { history } = (ranking ? implicitResultSchema : explicitResultSchema).shape;
      const result = {
        ...scores,
        ...(ranking && { historyUsers: scores.testUsers }),
        history: history.parse([{ iteration: iterations, ...scores }]),
        keptIteration: iterations,
        arithmetic: 'float32',
        diagnostics: null,
        users,
        items,
        scale,
      };
      const { changed, notes } = differences(parameters, lambda, penalty);
      return { result, changed, notes: [...notes, RATINGS_STAY_AWAY] };
    },
  };
}
