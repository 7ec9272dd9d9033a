import type { RunContext } from '../../analysis.ts';
import { intervalsOf, pairedDifference, type UserFigures } from '../evaluate/user-figures.ts';
import type { Interval } from '../evaluate/bootstrap.ts';
import type { Exam } from './exam.ts';
import { inOrder, pointOf, type Standing } from './results.ts';

/** A model's figure for each validation user, and over them all. */
export interface Marks {
  figures: UserFigures;
  figure: Interval;
}

export type Contestant = Omit<Standing, 'figure' | 'difference' | 'isLeader'> & { marks: Marks };

export function marksOf({ metric }: Exam, figures: UserFigures): Marks {
  return { figures, figure: intervalsOf(figures)[metric]! };
}

/** Puts each row that changes into the run's history, from which the window draws the board. */
export class Leaderboard {
  rows: Standing[] = [];
  readonly #record: RunContext['record'];
  readonly #metric: Exam['metric'];
  #differences = new WeakMap<Marks, Standing['difference']>();
  #leader: Marks | undefined;

  constructor({ record }: RunContext, { metric }: Exam) {
    this.#record = record;
    this.#metric = metric;
  }

  update(contestants: Contestant[], leader: Marks): void {
    if (leader !== this.#leader) [this.#leader, this.#differences] = [leader, new WeakMap()];
    const before = new Map(this.rows.map((row) => [row.name, JSON.stringify(row)]));
    this.rows = inOrder(
      contestants.map(({ marks, ...row }) => {
        const difference =
          this.#differences.get(marks) ?? pairedDifference(this.#metric, [marks.figures, leader.figures])!;
        this.#differences.set(marks, difference);
        return { ...row, figure: marks.figure, difference, isLeader: marks === leader };
      }),
    );
    for (const row of this.rows) {
      if (before.get(row.name) !== JSON.stringify(row)) this.#record(pointOf(row));
      before.delete(row.name);
    }
    for (const name of before.keys()) this.#record({ name });
  }
}
