// The search for the best model, on the validation rows alone: the split that it is given has no test part.
//
// The next try always goes to the entrant that will then have had the least work, so cheap models come first and are
// tuned while dear ones wait. An entrant that is far behind, and of no use to the blend, is dropped. The search ends
// when every entrant has settled, or when the time left is needed to retrain and test the winner.
import { InputError } from '../../../common/errors.ts';
import { formatSeconds } from '../../../common/format.ts';
import type { ArrayStore } from '../../analysis.ts';
import { describeMix } from '../blend/recipe.ts';
import type { Settings } from '../search-space.ts';
import { attempt, type SearchSetting } from './attempt.ts';
import type { Entrant } from './entrant.ts';
import { Leaderboard, marksOf, type Contestant, type Marks } from './leaderboard.ts';
import { BLEND, type Try } from './results.ts';
import { fitWeights, HEDGE, withoutPart } from './weights.ts';

/** A model's first try goes ahead of tuning that is this many times cheaper. */
const FIRST_TRY_FAVOUR = 4;
/** Seconds of work. Dropping an entrant with cheaper tries would save nothing. */
const TRIFLING_WORK = 0.2;
/** The blend is weighed again after about this many seconds of work. */
const BLEND_EVERY = 3;
/** An entrant with this much of the blend stays, however far behind it is alone. */
const USEFUL_WEIGHT = 0.15;

/** One entrant, or a blend of several. The weights fall. */
export interface Candidate {
  parts: { entrant: Entrant; weight: number }[];
  marks: Marks;
  loss: number;
}

/** What a search goes on from, with each entrant's best answers in the arrays. */
export interface SavedSearch {
  tries: Try[];
  seconds: number;
}

interface Turn {
  entrant: Entrant;
  settings: Settings;
  work: number;
}

export class Search {
  readonly board: Leaderboard;
  readonly #setting: SearchSetting;
  readonly #tries: Try[] = [];
  #blend: Candidate | undefined;
  #shown = 0;
  /** Undefined while the blend is that of every entrant's best. */
  #workSinceBlend: number | undefined;

  constructor(setting: SearchSetting) {
    this.#setting = setting;
    this.board = new Leaderboard(setting.context, setting.exam);
  }

  get #ranked(): Entrant[] {
    return this.#setting.entrants.filter(({ best }) => best);
  }

  get tries(): Try[] {
    return this.#tries;
  }

  /** The lowest loss among those that there is time to test, or else the quickest to test. A blend wins a near tie. */
  leader(): Candidate | undefined {
    const { exam, budget } = this.#setting;
    const singles = this.#ranked.map((entrant) => ({
      parts: [{ entrant, weight: 1 }],
      marks: entrant.best!.marks,
      loss: entrant.best!.tried.loss!,
    }));
    const overrun = (one: Candidate): number => budget.testOverrun(entrantsOf(one));
    const cost = ({ loss, parts }: Candidate): number =>
      loss - (parts.length > 1 ? HEDGE * exam.leastGain * Math.abs(loss) : 0);
    return [...singles, ...(this.#blend ? [this.#blend] : [])].sort(
      (a, b) => overrun(a) - overrun(b) || cost(a) - cost(b),
    )[0];
  }

  async restore({ tries }: SavedSearch, arrays: ArrayStore): Promise<void> {
    const { entrants, exam } = this.#setting;
    for (const [place, tried] of tries.entries()) {
      const entrant = entrants.find(({ name }) => name === tried.name);
      if (!entrant) continue;
      entrant.tries.push(tried);
      this.#tries.push(tried);
      if (!arrays.has(`answers-${place}-scores`)) continue;
      const answers = {
        scores: arrays.open(`answers-${place}-scores`, 'float32').read(),
        items: exam.metric === 'ndcg' ? arrays.open(`answers-${place}-items`, 'int32').read() : undefined,
      };
      entrant.best = { tried, answers, marks: marksOf(exam, await exam.figuresOf(answers)) };
      this.#workSinceBlend = Infinity;
    }
  }

  save(arrays: ArrayStore): SavedSearch {
    for (const { best } of this.#ranked) {
      const { scores, items } = best!.answers;
      const name = `answers-${this.#tries.indexOf(best!.tried)}`;
      arrays.create(`${name}-scores`, 'float32', [scores.length]).write(0, scores);
      if (items) arrays.create(`${name}-items`, 'int32', [items.length]).write(0, items);
    }
    return { tries: this.#tries, seconds: this.#setting.budget.spent };
  }

  async run(): Promise<void> {
    const { context, entrants } = this.#setting;
    for (let next = this.#nextTry(); next; next = this.#nextTry()) {
      context.cancel.throwIfCancelled();
      const { entrant, work } = next;
      if (this.#workSinceBlend! + work >= BLEND_EVERY) await this.#weigh();
      this.#show();
      if (work > TRIFLING_WORK && (await this.#isHopeless(entrant))) entrant.status = 'dropped';
      else if (this.#slack(next) < 0) this.#passOver(next);
      else await this.#attempt(next);
      await context.checkpoints.saveIfDue(async (arrays) => this.save(arrays));
    }
    if (this.#ranked.length === 0) throw new InputError(entrants[0]!.obstacle!);
  }

  /** Ends the search where it stands. */
  async conclude(): Promise<Candidate> {
    for (const entrant of this.#setting.entrants) {
      if (entrant.status !== 'tuning') continue;
      entrant.status = 'unfinished';
      entrant.obstacle ??= 'The search was stopped before its turn.';
    }
    await this.#weigh();
    return this.#show()!;
  }

  #nextTry(): Turn | undefined {
    const { entrants, leastGain, budget } = this.#setting;
    const waiting = entrants.flatMap((entrant) => {
      if (entrant.status !== 'tuning') return [];
      const settings = entrant.next(leastGain);
      if (!settings) entrant.status = 'settled';
      const work = settings ? entrant.workOf(settings) : 0;
      const turn = entrant.best ? entrant.spent().work + work : work / FIRST_TRY_FAVOUR;
      return settings ? { entrant, settings, work, turn } : [];
    });
    const [next] = waiting.sort((a, b) => a.turn - b.turn);
    if (!next?.entrant.best) return next;
    // Tuning must not take the time that another model's first try needs.
    const seconds = budget.secondsFor(next.entrant, next.settings);
    const isCrowdedOut = (slack: number): boolean => slack >= 0 && slack < seconds + budget.grace;
    return waiting.find((one) => !one.entrant.best && isCrowdedOut(this.#slack(one))) ?? next;
  }

  /** Most searches end long before their budget, so it is the share of the likely work, unless more of the time is gone. */
  #progress(): number {
    const { entrants, budget } = this.#setting;
    const done = entrants.reduce((sum, entrant) => sum + entrant.spent().work, 0);
    const ahead = entrants.reduce((sum, entrant) => sum + entrant.likelyWork(), 0);
    const share = Math.max(done / (done + ahead) || 0, budget.spent / budget.seconds);
    return (this.#shown = Math.min(1, Math.max(this.#shown, share)));
  }

  async #isHopeless(entrant: Entrant): Promise<boolean> {
    if (!entrant.best) return false;
    const least = Math.min(...this.#ranked.map(({ best }) => best!.tried.loss!));
    const behind = (entrant.best.tried.loss! - least) / Math.abs(least);
    if (!(behind > this.#setting.exam.farBehind / entrant.tries.length)) return false;
    await this.#weigh();
    return !this.#blend?.parts.some((part) => part.entrant === entrant && part.weight >= USEFUL_WEIGHT);
  }

  #timeFor(entrant: Entrant): number {
    return this.#setting.budget.timeFor(entrant, entrantsOf(this.leader() ?? { parts: [] }));
  }

  /** The time that would be left over. A first try may stop short of its rounds, and the very first is always made. */
  #slack({ entrant, settings }: Turn): number {
    const seconds = this.#setting.budget.secondsFor(entrant, settings) * entrant.leastShare(settings);
    return this.#ranked.length === 0 ? Infinity : this.#timeFor(entrant) - seconds;
  }

  /** Going on with the same budget would not help a model whose first try is longer than all of it. */
  #passOver({ entrant, settings }: Turn): void {
    const { budget } = this.#setting;
    const seconds = budget.secondsFor(entrant, settings);
    entrant.status = !entrant.best && seconds > budget.seconds ? 'dropped' : 'unfinished';
    entrant.obstacle = `A try would take about ${formatSeconds(seconds)}, which the budget did not leave.`;
  }

  async #attempt({ entrant, settings, work }: Turn): Promise<void> {
    const [number, fraction, seconds] = [this.#tries.length + 1, this.#progress(), this.#timeFor(entrant)];
    const tried = await attempt(this.#setting, { entrant, settings, number, fraction, seconds });
    if (!tried) return;
    this.#tries.push(tried);
    if (entrant.best?.tried === tried) this.#workSinceBlend ??= 0;
    if (this.#workSinceBlend !== undefined) this.#workSinceBlend += work;
  }

  /** Its lightest parts go, until there is time to finish it. */
  async #weigh(): Promise<void> {
    const { exam, budget } = this.#setting;
    const ranked = this.#ranked;
    if (this.#workSinceBlend === undefined || ranked.length < 2) return;
    const mixer = exam.mixerOf(ranked.map(({ best }) => ({ ...best!, scale: best!.tried.scale! })));
    let weights = fitWeights(mixer, ranked.length, exam.leastGain);
    const partsOf = (): Candidate['parts'] =>
      ranked
        .map((entrant, at) => ({ entrant, weight: weights[at]! }))
        .filter(({ weight }) => weight > 0)
        .sort((a, b) => b.weight - a.weight);
    const time = Math.max(budget.left, 0) + budget.grace;
    let parts = partsOf();
    while (parts.length > 1 && budget.finishingSeconds(entrantsOf({ parts })) > time) {
      weights = withoutPart(weights, ranked.indexOf(parts.at(-1)!.entrant));
      parts = partsOf();
    }
    this.#blend =
      parts.length > 1
        ? {
            parts,
            loss: mixer.lossOf(weights),
            marks: marksOf(exam, await exam.figuresOf(mixer.answersOf(weights))),
          }
        : undefined;
    this.#workSinceBlend = undefined;
  }

  /** Returns the leader. */
  #show(): Candidate | undefined {
    const leader = this.leader();
    if (!leader) return undefined;
    const rows = this.#ranked.map((entrant): Contestant => ({
      name: entrant.name,
      detail: entrant.detail(),
      marks: entrant.best!.marks,
      seconds: entrant.seconds,
      tries: entrant.tries.length,
      status: entrant.status,
    }));
    if (this.#blend) {
      const { parts, marks } = this.#blend;
      rows.push({
        name: BLEND,
        detail: describeMix(parts.map(({ entrant, weight }) => ({ name: entrant.name, weight }))),
        marks,
        seconds: parts.reduce((sum, { entrant }) => sum + entrant.seconds, 0),
        tries: 0,
        status: this.#setting.entrants.some(({ status }) => status === 'tuning') ? 'tuning' : 'settled',
      });
    }
    this.board.update(rows, leader.marks);
    return leader;
  }
}

export function entrantsOf({ parts }: Pick<Candidate, 'parts'>): Entrant[] {
  return parts.map(({ entrant }) => entrant);
}
