// One try of a search: a model is trained and examined, and kept if it is its entrant's best so far.
import { InputError, toFailure } from '../../../common/errors.ts';
import type { RunContext } from '../../analysis.ts';
import { OutOfTime, PartArrays, trainPart } from '../blend/parts.ts';
import { UNSCALED } from '../blend/recipe.ts';
import { measureScale } from '../blend/scale.ts';
import type { Scorer } from '../model.ts';
import type { Settings } from '../search-space.ts';
import type { RatingsSplit } from '../split/views.ts';
import type { Budget } from './budget.ts';
import { supersedes } from './climb.ts';
import type { BestTry, Entrant } from './entrant.ts';
import type { Exam } from './exam.ts';
import { marksOf } from './leaderboard.ts';
import type { Try } from './results.ts';

export interface SearchSetting {
  context: RunContext;
  split: RatingsSplit;
  exam: Exam;
  entrants: Entrant[];
  budget: Budget;
  /** The share of the loss that other settings must gain. */
  leastGain: number;
}

interface Attempt {
  entrant: Entrant;
  settings: Settings;
  /** Among all the tries of the search. */
  number: number;
  /** How far the search is. */
  fraction: number;
  /** Its rounds end within these. Any other work is given up soon after, unless the search would be left with no model. */
  seconds: number;
}

/** Returns nothing if it was given up. */
export async function attempt(
  { context, split, exam, entrants, budget, leastGain }: SearchSetting,
  { entrant, settings, number, fraction, seconds }: Attempt,
): Promise<Try | undefined> {
  const { name, spec, entry } = entrant;
  const began = budget.spent;
  const due = began + seconds;
  const mayGiveUp = entrants.some(({ best }) => best);
  const stage = entrant.best ? `Tuning ${name}, try ${entrant.tries.length + 1}` : `Trying ${name}`;
  const tried: Try = { name, settings, used: {}, loss: null, seconds: 0, answerSeconds: 0 };

  function report(): void {
    context.cancel.throwIfCancelled();
    if (mayGiveUp && !tried.isCut && budget.spent > due + budget.grace) throw new OutOfTime();
    context.report({ stage, fraction });
  }

  function hasTimeFor(round: number): boolean {
    if (budget.spent + round > due) tried.isCut = true;
    return !tried.isCut;
  }

  async function examine(scorer: Scorer): Promise<Pick<BestTry, 'answers' | 'marks'> | undefined> {
    const asked = budget.spent;
    const answers = await exam.answer(scorer);
    tried.answerSeconds = budget.spent - asked;
    if (!answers.scores.every(Number.isFinite))
      throw new InputError(`${name} gives scores that are not finite.`);
    tried.loss = exam.lossOf(answers);
    if (entrant.best && !supersedes(tried, entrant.best.tried, leastGain)) return undefined;
    const { includeSeen } = entrant.parametersOf(settings);
    tried.scale = exam.metric === 'rmse' ? UNSCALED : await measureScale(context, split, includeSeen, scorer);
    return { answers, marks: marksOf(exam, await exam.figuresOf(answers)) };
  }

  try {
    report();
    const parameters = entrant.parametersOf(settings);
    const arrays = new PartArrays(context.arrays, `try-${number}-`);
    const lossOf = async (scorer: Scorer): Promise<number> => exam.lossOf(await exam.answer(scorer));
    const better = await trainPart(context, split, {
      spec,
      parameters,
      arrays,
      report,
      hasTimeFor,
      lossOf,
      examine,
    });
    const chosen = { ...parameters, ...better?.fit.result, ...settings };
    tried.used = Object.fromEntries(Object.keys(entry.ladders ?? {}).map((key) => [key, chosen[key]]));
    if (better) {
      tried.rounds = Number(better.fit.result.keptIteration);
      entrant.best?.fit?.arrays.discard();
      entrant.best = { tried, fit: better.fit, ...better.found };
    }
  } catch (error) {
    if (error instanceof OutOfTime) {
      [entrant.status, entrant.obstacle] = ['unfinished', 'It did not finish within the budget.'];
      return undefined;
    }
    const { code, message } = toFailure(error);
    if (code !== 'input' && code !== 'out-of-memory') throw error;
    [entrant.obstacle, tried.loss] = [message, null];
  }
  tried.seconds = budget.spent - began;
  if (tried.isCut) entrant.status = 'unfinished';
  entrant.tries.push(tried);
  return tried;
}
