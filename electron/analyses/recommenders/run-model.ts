// The run of any recommender: the split, the rounds with their checkpoints and early stopping, and the figures.
import type { Arithmetic } from '../../common/backend/als-ops.ts';
import type { HistoryPoint } from '../../common/run.ts';
import type { ArrayStore, RunContext, Session } from '../analysis.ts';
import type { Judge, Trial } from './evaluate/judge.ts';
import { rankingJudge } from './evaluate/ranking-judge.ts';
import { ratingJudge } from './evaluate/rating-judge.ts';
import type { ModelCode, Rounds } from './learner.ts';
import { requireRatings, splitOf } from './split/split.ts';
import type { RatingsProfile, RatingsSplit, SplitChoice } from './split/views.ts';
import { mostRounds, roundTitle, type ModelTraits } from './traits.ts';

type Choice = SplitChoice & { earlyStopping?: boolean; patience?: number };

/** A checkpoint's state, and a part of the result. */
interface Progress {
  history: HistoryPoint[];
  keptIteration: number;
  arithmetic: Arithmetic;
  leakedRows: number;
}

async function pointOf(
  rounds: Rounds,
  judge: Judge,
  iteration: number,
  earlier: HistoryPoint[],
): Promise<HistoryPoint> {
  const loss = await rounds.loss?.(earlier);
  const point = { iteration, ...(loss !== undefined && { loss }), ...(await judge.measure()) };
  if (Object.values(point).every((value) => value === null || Number.isFinite(value))) return point;
  throw rounds.divergence();
}

async function takeRounds(
  context: RunContext,
  traits: ModelTraits,
  choice: Choice,
  { rounds, judge }: { rounds: Rounds; judge: Judge },
  progress: Progress,
): Promise<void> {
  const { earlyStopping, patience = Infinity } = choice;
  const most = mostRounds(traits, choice);
  const { history } = progress;
  if (context.fitted) {
    history.push(await pointOf(rounds, judge, (progress.keptIteration = most), []));
    return;
  }
  for (const point of history) context.record(point);
  while (history.length < most && history.length - progress.keptIteration < patience) {
    const round = history.length;
    const stage = `${roundTitle(traits)} ${round + 1} of ${earlyStopping ? 'at most ' : ''}${most}`;
    const report = (done: number): void => context.report({ stage, fraction: (round + done) / most });
    report(0);
    if ((await rounds.step(round, report)) === 'float16') progress.arithmetic = 'float16';
    const point = await pointOf(rounds, judge, round + 1, history);

    const kept = history[progress.keptIteration - 1];
    if (!earlyStopping || !kept || judge.validationLoss(point) < judge.validationLoss(kept)) {
      progress.keptIteration = round + 1;
      await rounds.keep();
    }
    history.push(point);
    context.record(point);
    if (history.length === most) break;
    await context.checkpoints.saveIfDue(async (arrays) => {
      await rounds.checkpoint(arrays);
      return progress;
    }, rounds.checkpointBytes);
  }
}

/** The rows that a finished model knows its users by. */
export function testedProfile(
  { views }: Session,
  { readsValidation }: ModelTraits,
  split: RatingsSplit,
): Pick<Trial, 'part' | 'profile'> {
  return readsValidation && split.validation
    ? { part: 'known', profile: views.ratingsTable(split, 'known') }
    : { part: 'train', profile: split.profile };
}

export function saveCounts(arrays: ArrayStore, { userCounts, itemCounts }: RatingsProfile): void {
  for (const [name, counts] of Object.entries({ user: userCounts, item: itemCounts }))
    arrays.create(`${name}-counts`, 'int32', [counts.length]).write(0, counts.read());
}

export async function runModel(
  context: RunContext,
  traits: ModelTraits,
  code: Pick<ModelCode, 'train'>,
  parameters: unknown,
): Promise<object> {
  const choice = parameters as Choice;
  const { views, dataset, arrays } = context;
  requireRatings(context, choice, traits);
  const split = splitOf(context, choice);
  const learner = await code.train(context, split, choice);
  try {
    const { part, profile } = testedProfile(context, traits, split);
    const trial = { session: context, split, choice, learner, part, profile } as const;
    const judge = traits.task === 'rating' ? ratingJudge(trial) : rankingJudge(trial);
    const saved = context.checkpoints.latest()?.state as Partial<Progress> | undefined;
    const progress: Progress = {
      history: [],
      keptIteration: 0,
      arithmetic: 'float32',
      leakedRows: saved?.leakedRows ?? views.leakedRows(dataset, split, learner.ancestors?.() ?? []),
      ...saved,
    };
    const { rounds } = learner;
    if (rounds) await takeRounds(context, traits, choice, { rounds, judge }, progress);

    context.report({ stage: 'Evaluating', fraction: 1 });
    const own = await learner.finish();
    saveCounts(arrays, profile);
    const { iteration, ...kept } =
      progress.history.find((one) => one.iteration === progress.keptIteration) ?? {};
    return {
      ...(await judge.conclude(iteration ? kept : undefined, arrays)),
      ...progress,
      ...own,
      ...(split.unchosenPairs > 0 && { unchosenPairs: split.unchosenPairs }),
      trainRows: split.train.entries,
      validationRows: split.validation?.entries ?? 0,
      testRows: split.test?.entries ?? 0,
    };
  } finally {
    learner.close?.();
  }
}
