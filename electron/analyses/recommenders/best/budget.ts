// The clock of a search. It only ever takes tries away: with time to spare, a seed always gives the same winner.
import type { Entrant } from './entrant.ts';
import type { Exam } from './exam.ts';
import type { Settings } from '../search-space.ts';

/** Seconds for each second of declared work, until tries have been timed. It counts as one second of work. */
const USUAL_PACE = { cpu: 0.7, gpu: 0.05 };
/** The winner has more rows to learn from, and estimates err. */
const RETRAINING = 1.3;
const GRACE = 0.05;

export class Budget {
  readonly seconds: number;
  readonly #began: number;
  readonly #usualPace: number;

  constructor(seconds: number, alreadySpent: number, isOnCpu: boolean) {
    this.seconds = seconds;
    this.#began = performance.now() - 1000 * alreadySpent;
    this.#usualPace = USUAL_PACE[isOnCpu ? 'cpu' : 'gpu'];
  }

  get spent(): number {
    return (performance.now() - this.#began) / 1000;
  }

  get left(): number {
    return this.seconds - this.spent;
  }

  /** How far what is under way may run over. */
  get grace(): number {
    return GRACE * this.seconds;
  }

  /** By the entrant's own tries, or else by everyone's. */
  secondsFor(entrant: Entrant, settings: Settings, everyone: Entrant[]): number {
    const timed = entrant.best
      ? [entrant.spent()]
      : [{ seconds: this.#usualPace, work: 1 }, ...everyone.map((one) => one.spent())];
    const total = (of: 'seconds' | 'work'): number => timed.reduce((sum, spent) => sum + spent[of], 0);
    return entrant.workOf(settings) * (total('seconds') / total('work')) || 0;
  }
}

export function retrainingSeconds(entrant: Entrant): number {
  return RETRAINING * entrant.seconds().final;
}

export function testSeconds(parts: Entrant[], exam: Exam): number {
  return (
    exam.testWork(parts.length > 1) * parts.reduce((sum, { best }) => sum + best!.tried.answerSeconds, 0)
  );
}
