// One model in a search: its tries so far, the best of them, and what the next would cost.
import { fieldsOf, shortTitle, valueText } from '../../../common/parameters/fields.ts';
import type { Session } from '../../analysis.ts';
import type { ModelSpec } from '../../spec.ts';
import { parametersFor } from '../blend/part-parameters.ts';
import type { Fit } from '../blend/parts.ts';
import type { Entry, Settings } from '../search-space.ts';
import { mostRounds } from '../traits.ts';
import { nextSettings } from './climb.ts';
import type { Answers } from './exam.ts';
import type { Marks } from './leaderboard.ts';
import type { Status, Try } from './results.ts';

/** In processor cores, for a modest card. */
const GPU_SPEED = 20;

export interface BestTry {
  tried: Try;
  answers: Answers;
  marks: Marks;
  /** Absent for one from before the search was resumed. */
  fit?: Fit;
}

function keyOf(settings: Settings): string {
  return JSON.stringify(settings, Object.keys(settings).sort());
}

export class Entrant {
  readonly name: string;
  readonly spec: ModelSpec;
  readonly entry: Entry;
  readonly tries: Try[] = [];
  best: BestTry | undefined;
  status: Status = 'tuning';
  /** Why it has no figure. */
  obstacle: string | undefined;
  readonly parametersOf: (settings: Settings) => Settings;
  readonly #speed: number;

  constructor(spec: ModelSpec, entry: Entry, { dataset, backend }: Session, holdOut: Settings) {
    this.#speed = backend.name === 'cpu' || entry.isOnHost ? 1 : GPU_SPEED;
    this.name = entry.name ?? spec.label;
    this.spec = spec;
    this.entry = entry;
    this.parametersOf = (settings) => parametersFor(spec, dataset.record, settings, holdOut);
  }

  next(leastGain: number): Settings | undefined {
    const outcomes = new Map(
      this.tries.flatMap((tried) => (tried.isCut ? [] : [[keyOf(tried.settings), tried]])),
    );
    return nextSettings(this.entry, (settings) => outcomes.get(keyOf(settings)), leastGain);
  }

  /** Settings that its schema refuses fail at once. */
  workOf(settings: Settings): number {
    const { data } = this.spec.parameters.safeParse({ ...this.parametersOf({}), ...settings });
    return data ? this.entry.work(data) / this.#speed : 0;
  }

  /** The least part of a try that is worth making. */
  leastShare(settings: Settings): number {
    const { leastRounds } = this.entry;
    return leastRounds && !this.best ? leastRounds / this.#mostRounds(settings) : 1;
  }

  /** What its tries took, and what they were declared to. */
  spent(): { seconds: number; work: number } {
    const trained = this.tries.filter(({ loss }) => loss !== null);
    return {
      seconds: trained.reduce((sum, { seconds }) => sum + seconds, 0),
      work: trained.reduce((sum, tried) => sum + this.#workDone(tried), 0),
    };
  }

  /** That of the tries that it may still have, at two a ladder, and of training it for the winner. */
  likelyWork(): number {
    const { start = {}, ladders = {} } = this.entry;
    const left =
      this.status === 'tuning' ? Math.max(1, 1 + 2 * Object.keys(ladders).length - this.tries.length) : 0;
    return (left + 1) * this.workOf(this.best?.tried.settings ?? start);
  }

  /** To train its best once. A later try may have been spared what an earlier one left ready, which the first was not. */
  get seconds(): number {
    const [first, best] = [this.tries[0] ?? this.best!.tried, this.best!.tried];
    const times = this.#workDone(best) / this.#workDone(first) || 0;
    return Math.max(
      best.seconds - best.answerSeconds,
      (first.seconds - first.answerSeconds) * Math.min(times, 1),
    );
  }

  /** What its best is trained with once the validation rows are put back, and how many times its try's work that is. */
  retraining(isBettered: boolean): { settings: Settings; times: number } {
    const { settings, rounds, isCut } = this.best!.tried;
    const { round } = this.spec.model;
    const final = isBettered && !isCut ? this.entry.final?.(this.parametersOf(settings)) : {};
    return {
      settings: {
        ...settings,
        ...(round && { [`${round}s`]: rounds }),
        ...('earlyStopping' in this.spec.parameters.shape && { earlyStopping: false }),
        ...final,
      },
      times: this.workOf({ ...settings, ...final }) / this.workOf(settings) || 1,
    };
  }

  /** Where its best stands on each ladder, in the form's words. */
  detail(): string {
    const { used } = this.best!.tried;
    return fieldsOf(this.spec)
      .filter(({ name }) => used[name] !== undefined)
      .map((field) => `${shortTitle(field)} ${valueText(field, used[field.name], () => undefined)}`)
      .join(', ');
  }

  #mostRounds(settings: Settings): number {
    return mostRounds(this.spec.model, this.parametersOf(settings));
  }

  #workDone({ settings, isCut, rounds }: Try): number {
    return this.workOf(settings) * (isCut && rounds ? rounds / this.#mostRounds(settings) : 1);
  }
}
