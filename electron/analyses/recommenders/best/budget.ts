// The clock of a search. It only ever takes work away: with time to spare, a seed always gives the same winner.
import type { Settings } from '../search-space.ts';
import type { Entrant } from './entrant.ts';
import type { Exam } from './exam.ts';

/** Seconds for each second of declared work, until tries have been timed. It counts as one second of work. */
const USUAL_PACE = 0.7;
/** The winner has more rows to learn from, and estimates err. */
const RETRAINING = 1.3;
/** The share of the budget by which what is under way may run over. */
const GRACE = 0.05;
/** A test that takes under this share of the budget is always worth its time. */
const TEST_SHARE = 0.25;

export interface BudgetSetting {
  seconds: number;
  /** By `performance.now`. */
  began: number;
  /** What it took to split the rows, which the winner's are again. */
  splitSeconds: number;
  /** A winner loses much if it is not trained again with the validation rows. */
  needsRetraining: boolean;
  exam: Exam;
  entrants: Entrant[];
}

export class Budget {
  readonly seconds: number;
  readonly grace: number;
  readonly #setting: BudgetSetting;

  constructor(setting: BudgetSetting) {
    this.#setting = setting;
    this.seconds = setting.seconds;
    this.grace = GRACE * setting.seconds;
  }

  get spent(): number {
    return (performance.now() - this.#setting.began) / 1000;
  }

  get left(): number {
    return this.seconds - this.spent;
  }

  /** By the entrant's own tries, or else by everyone's. */
  secondsFor(entrant: Entrant, settings: Settings): number {
    const { entrants } = this.#setting;
    const usual = { seconds: USUAL_PACE, work: 1 };
    const timed = entrant.best ? [entrant.spent()] : [usual, ...entrants.map((one) => one.spent())];
    const total = (of: 'seconds' | 'work'): number => timed.reduce((sum, spent) => sum + spent[of], 0);
    return entrant.workOf(settings) * (total('seconds') / total('work')) || 0;
  }

  retrainingSeconds(entrant: Entrant): number {
    return RETRAINING * entrant.seconds;
  }

  testSeconds(parts: Entrant[]): number {
    const answering = parts.reduce((sum, { best }) => sum + best!.tried.answerSeconds, 0);
    return this.#setting.exam.testWork(parts.length > 1) * answering;
  }

  /** By how much the test of these, as the winner, would be too long. */
  testOverrun(parts: Entrant[]): number {
    return Math.max(0, this.testSeconds(parts) - Math.max(this.left + this.grace, TEST_SHARE * this.seconds));
  }

  /** To retrain and test these as the winner. */
  finishingSeconds(parts: Entrant[]): number {
    const retrained = parts.filter((entrant) => this.#mustRetrain(entrant) || !entrant.best!.fit);
    return retrained.reduce(
      (sum, one) => sum + this.retrainingSeconds(one),
      this.#setting.splitSeconds + this.testSeconds(parts),
    );
  }

  /** The longest that a try may take, and leave time to finish either the leader or itself. */
  timeFor(entrant: Entrant, leader: Entrant[]): number {
    const usable = leader.length > 0 ? this.left : (1 - TEST_SHARE) * this.left;
    const own = usable / (this.#mustRetrain(entrant) ? 1 + RETRAINING : 1);
    return Math.min(own, this.left - this.grace - this.finishingSeconds(leader));
  }

  #mustRetrain({ spec }: Entrant): boolean {
    return this.#setting.needsRetraining && !spec.model.readsValidation;
  }
}
