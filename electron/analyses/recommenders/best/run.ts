// The run of a search, or of a blend, which is a search that tries each of its models once.
//
// The first stop does not end the run. The leader is kept as it stands, tested, and saved with all that a later search
// needs to go on from it. A second stop ends the run as it would any other.
import { InputError, toFailure } from '../../../common/errors.ts';
import type { ArrayStore, RunContext } from '../../analysis.ts';
import type { ModelSpec } from '../../spec.ts';
import { retrainParts, testBlend, type Chosen, type Course, type Finishing } from '../blend/finish.ts';
import { holdOutOf, parametersFor } from '../blend/part-parameters.ts';
import { modelNamed } from '../blend/parts.ts';
import type { Ingredient } from '../blend/recipe.ts';
import type { DataShape, Entry, Settings } from '../search-space.ts';
import { holdOutParameters } from '../split/parameters.ts';
import { requireRatings, splitOf } from '../split/split.ts';
import type { RatingsSplit, SplitChoice } from '../split/views.ts';
import type { RecommenderTask } from '../traits.ts';
import { Budget } from './budget.ts';
import { Entrant } from './entrant.ts';
import { withValidation } from './hold-out.ts';
import { listExam } from './list-exam.ts';
import { ratingExam } from './rating-exam.ts';
import { searchOf, type SearchFacts, type Try } from './results.ts';
import { entrantsOf, Search, type Candidate, type SavedSearch } from './search.ts';

/** After a stop, the parts that can be trained again within this many seconds still are. */
const SECONDS_AFTER_STOP = 2;
/** With a smaller share of random validation rows, a winner loses little if it is not trained again. */
const NOTABLE_SHARE = 0.05;
/** The latest rows all share one period's events, so a gain on them says less than their number suggests. */
const ONE_PERIOD_DOUBT = 3;

export interface SearchRequest {
  task: RecommenderTask;
  parameters: Settings;
  seconds: number;
  entriesFor(shape: DataShape): [ModelSpec, Entry][];
}

function finishingOf(context: RunContext, task: RecommenderTask, parameters: Settings): Finishing {
  const choice = holdOutOf(parameters);
  requireRatings(context, choice, { withoutRatings: task === 'rating' ? 'Making lists' : undefined });
  return { context, task, choice };
}

function shapeOf({ train, profile }: RatingsSplit, { split, includeSeen }: SplitChoice): DataShape {
  const [users, items] = [profile.userCounts, profile.itemCounts].map((counts) =>
    counts.read().reduce((sum, count) => sum + Math.sign(count), 0),
  ) as [number, number];
  const isByTime = split === 'time' || split === 'last';
  const historyLength =
    profile.userCounts.read().reduce((sum, count) => sum + count * count, 0) / train.entries;
  return { users, items, entries: train.entries, historyLength, isByTime, includeSeen: !!includeSeen };
}

/** The run's own checkpoint, or else the search that it goes on from. */
function earlierWork(
  context: RunContext,
  parameters: Settings,
): { saved: SavedSearch; arrays: ArrayStore } | undefined {
  const checkpoint = context.checkpoints.latest();
  if (checkpoint) return { saved: checkpoint.state as SavedSearch, arrays: checkpoint.arrays };
  const { goOnFrom } = parameters;
  if (typeof goOnFrom !== 'string') return undefined;
  if (!context.has(goOnFrom)) throw new InputError('The search to go on from is no longer in the project.');
  const { record, arrays } = context.openRun(goOnFrom);
  if ((searchOf(record)?.end ?? 'settled') === 'settled')
    throw new InputError(
      `${record.name} is not a search that was cut short, so there is nothing to go on from.`,
    );
  const isAlike = ['goal', ...holdOutParameters].every(
    (name) => JSON.stringify(record.parameters[name]) === JSON.stringify(parameters[name]),
  );
  if (!isAlike || record.datasetId !== context.dataset.record.id)
    throw new InputError(`To go on from ${record.name}, keep its dataset, its goal, its split and its seed.`);
  return { saved: { tries: record.result!.tries as Try[], seconds: 0 }, arrays };
}

function chosenOf({ parts }: Candidate, { context, choice }: Finishing, budget: Budget): Chosen[] {
  return parts.map(({ entrant, weight }) => {
    const { name, spec, best } = entrant;
    const [plain, better] = [false, true].map((isBettered): Course => {
      const { settings, times } = entrant.retraining(isBettered);
      const parameters = parametersFor(spec, context.dataset.record, settings, choice);
      return { parameters, seconds: times * budget.retrainingSeconds(entrant) };
    }) as [Course, Course];
    return {
      name,
      spec,
      weight,
      plain,
      better,
      trained: best!.fit && { fit: best!.fit, scale: best!.tried.scale!, isRetrained: false },
    };
  });
}

export async function runSearch(context: RunContext, request: SearchRequest): Promise<object> {
  const { task, parameters } = request;
  const earlier = earlierWork(context, parameters);
  const began = performance.now() - 1000 * (earlier?.saved.seconds ?? 0);
  const finishing = finishingOf(context, task, parameters);
  const { split: rule, validationFraction } = parameters as SplitChoice;
  const { choice, testRows } = withValidation(context, task, {
    ...finishing.choice,
    split: rule,
    validationFraction,
  });
  const splitAt = performance.now();
  const split = { ...splitOf(context, choice), test: undefined };
  const splitSeconds = (performance.now() - splitAt) / 1000;
  const exam =
    split.validation &&
    (task === 'rating' ? ratingExam(split, testRows) : listExam(context, split, choice, testRows));
  if (!exam?.users) {
    const remedy = choice.split === 'random' ? 'Raise the validation share' : 'Split at random';
    throw new InputError(
      `No validation row is left to compare models on: there are too few, or all have a new user or item, or repeat a training row. ${remedy}, or run one model.`,
    );
  }
  const shape = shapeOf(split, choice);
  const entrants = request
    .entriesFor(shape)
    .map(([spec, entry]) => new Entrant(spec, entry, context, choice));
  if (entrants.length === 0) throw new InputError('None of these models suits this goal and this data.');
  const budget = new Budget({
    seconds: request.seconds,
    began,
    splitSeconds,
    needsRetraining: shape.isByTime || choice.validationFraction > NOTABLE_SHARE,
    exam,
    entrants,
  });
  const leastGain = exam.leastGain * (choice.split === 'time' ? ONE_PERIOD_DOUBT : 1);
  const search = new Search({ context, split, exam, entrants, budget, leastGain });
  const facts = {
    validatedBy: choice.split,
    validationRows: split.validation!.entries,
    validationUsers: exam.users,
  };
  if (earlier) await search.restore(earlier.saved, earlier.arrays);

  let winner: { candidate: Candidate; parts: Chosen[] } | undefined;
  async function finish(isStopped: boolean): Promise<object> {
    if (!winner) {
      const candidate = await search.conclude();
      winner = { candidate, parts: chosenOf(candidate, finishing, budget) };
      for (const entrant of entrants)
        if (!entrantsOf(candidate).includes(entrant)) entrant.best?.fit?.arrays.discard();
    }
    const { candidate, parts } = winner;
    const spare = (): number =>
      Math.max(budget.left - budget.testSeconds(entrantsOf(candidate)), 0) + budget.grace;
    await retrainParts(finishing, parts, isStopped ? () => SECONDS_AFTER_STOP : spare);
    const tested = await testBlend(finishing, parts);
    const isCutShort =
      entrants.some(({ status }) => status === 'unfinished') ||
      parts.some(({ trained }) => !trained!.isRetrained);
    const end: SearchFacts['end'] = !isCutShort ? 'settled' : isStopped ? 'stopped' : 'budget';
    if (isCutShort) search.save(context.arrays);
    return {
      ...tested,
      [task === 'rating' ? 'validationRmse' : 'validationNdcg']: candidate.marks.figure.mean,
      leaderboard: search.board.rows,
      passedOver: entrants.flatMap(({ name, best, obstacle = 'It could not be trained.' }) =>
        best ? [] : { name, reason: obstacle },
      ),
      tries: search.tries,
      search: { end, ...facts },
    };
  }

  try {
    await search.run();
    return await finish(false);
  } catch (error) {
    if (toFailure(error).code !== 'cancelled' || !search.leader()) throw error;
    context.cancel.clear();
    context.report({ stage: 'Keeping the best so far' });
    return finish(true);
  }
}

/** With every weight given there is nothing to validate, so the models are trained once, on all the training rows. */
export async function runBlend(
  context: RunContext,
  models: readonly ModelSpec[],
  ingredients: Ingredient[],
  parameters: Settings,
): Promise<object> {
  const named = ingredients.map((one, at) => {
    const spec = modelNamed(models, one.model);
    const isRepeated = ingredients.some((other) => other !== one && other.model === one.model);
    return { ...one, spec, name: one.name ?? (isRepeated ? `${spec.label} ${at + 1}` : spec.label) };
  });
  const { task } = named[0]!.spec.model;
  if (named.some(({ weight }) => weight === undefined)) {
    const entries = named.map(({ spec, name, parameters: start }): [ModelSpec, Entry] => [
      spec,
      { name, start, work: () => 0 },
    ]);
    return runSearch(context, { task, parameters, seconds: Infinity, entriesFor: () => entries });
  }
  const finishing = finishingOf(context, task, parameters);
  const total = named.reduce((sum, { weight }) => sum + weight!, 0);
  const parts = named
    .map(({ name, spec, weight, parameters: own }): Chosen => {
      const settings = { ...own, ...('earlyStopping' in spec.parameters.shape && { earlyStopping: false }) };
      const whole = parametersFor(spec, context.dataset.record, settings, finishing.choice);
      return { name, spec, weight: weight! / total, plain: { parameters: whole, seconds: 0 } };
    })
    .sort((a, b) => b.weight - a.weight);
  await retrainParts(finishing, parts, () => Infinity);
  return { ...(await testBlend(finishing, parts)), leaderboard: [], passedOver: [], tries: [] };
}
