// Lays a plan out as search.wgsl reads it: a straight program with a step for each level, set and pool, in the
// order in which they are done. A step lists all the probes of its selection, those of its ancestors first.
import {
  planLimits,
  type Plan,
  type PlanPool,
  type PlanTerm,
  type Probe,
  type Selection,
} from '../../../common/backend/plan.ts';
import { ensure } from '../../runtime/call.ts';

export const MOST_LEVELS = 32;
const NONE = 2 ** 32 - 1;

export const stepKinds = ['level', 'set', 'pool', 'end'] as const;
/**
 * The words of a step. `previous` is the step of the last level before it. `first` and `last` bound a set's room or
 * a pool's exclusions; a level has its distinct levels in `first`.
 */
export const stepFields = [
  'kind',
  'parent',
  'firstProbe',
  'lastProbe',
  'low',
  'high',
  'above',
  'below',
  'least',
  'first',
  'last',
  'previous',
  'depth',
] as const;
type Step = Record<(typeof stepFields)[number], number>;

export interface FlatPlan {
  /** The steps, and then the records that they point to. It ends with room for two rows of vertices. */
  words: Uint32Array;
  steps: number;
  levels: number;
  firstTerm: number;
  lastTerm: number;
  /** The words that a worker needs for its sets. */
  roomWords: number;
}

function expect(condition: boolean): void {
  ensure(condition, 'The plan is malformed');
}

function index(value: number, count: number): number {
  expect(Number.isInteger(value) && value >= 0 && value < count);
  return value;
}

/** The largest room that lets the sets fit in so many words. A set that outgrows its room is not stored. */
function roomFor({ sets }: Plan, words: number): number {
  const need = (room: number): number =>
    sets.reduce((sum, { capacity }) => sum + Math.min(capacity, room), 0);
  let room = words;
  while (need(room) > words) room = Math.floor(0.9 * room);
  return room;
}

/** Checks every reference as it goes, so that the search can trust it. */
class Layout {
  readonly steps: Step[] = [];
  readonly records: number[] = [];
  readonly #sets: { step: number; probes: Probe[] }[] = [];
  readonly #pools: number[] = [];
  readonly #vertices: number;
  readonly #relations: number;
  readonly #start: number;
  #matched = 0;
  #previous = NONE;
  roomWords = 0;

  constructor(vertices: number, relations: number, steps: number) {
    this.#vertices = vertices;
    this.#relations = relations;
    this.#start = steps * stepFields.length;
  }

  addLevel(level: Plan['levels'][number]): void {
    expect(level.probes.length === 0);
    this.#add('level', level, { first: this.#mask(level.distinct) });
    this.#previous = this.steps.length - 1;
    this.#matched++;
  }

  addSet(set: Plan['sets'][number], room: number): void {
    const first = this.roomWords;
    this.roomWords += Math.min(index(set.capacity, 2 ** 31), room);
    const probes = this.#add('set', set, { least: set.least, first, last: this.roomWords });
    this.#sets.push({ step: this.steps.length - 1, probes });
  }

  addPool(pool: PlanPool): void {
    const exclusions = pool.exclusions.map(({ level, probes }) => [
      index(level, this.#matched),
      ...this.#probes(probes),
    ]);
    const [first, last] = this.#append(exclusions.flat());
    this.#pools.push(this.steps.length);
    this.#add('pool', pool, { least: pool.least, first, last });
  }

  /** Returns where the terms lie. */
  addEnd(terms: PlanTerm[]): [number, number] {
    this.#push('end', {});
    const records = terms.map(({ coefficient, factors }) => {
      expect(factors.length < MOST_LEVELS && Math.abs(coefficient) <= planLimits.coefficient);
      const own = factors.map(({ pool, less }) => [
        this.#pools[index(pool, this.#pools.length)]!,
        index(less, MOST_LEVELS),
      ]);
      return [coefficient, ...this.#append(own.flat())];
    });
    return this.#append(records.flat());
  }

  #add(kind: (typeof stepKinds)[number], selection: Selection, own: Partial<Step>): Probe[] {
    const { low, high } = selection;
    const parent =
      selection.parent === undefined ? undefined : this.#sets[index(selection.parent, this.#sets.length)];
    expect(parent !== undefined || this.#matched === 0 || selection.probes[0]?.absent === false);
    index(low, index(high, this.#vertices + 1) + 1);
    const probes = [...(parent?.probes ?? []), ...selection.probes];
    const [firstProbe, lastProbe] = this.#probes(probes);
    const [above, below] = [this.#mask(selection.above), this.#mask(selection.below)];
    this.#push(kind, {
      parent: parent?.step ?? NONE,
      firstProbe,
      lastProbe,
      low,
      high,
      above,
      below,
      ...own,
    });
    return probes;
  }

  #push(kind: (typeof stepKinds)[number], fields: Partial<Step>): void {
    const zeros = Object.fromEntries(stepFields.map((name) => [name, 0])) as Step;
    this.steps.push({
      ...zeros,
      kind: stepKinds.indexOf(kind),
      previous: this.#previous,
      depth: this.#matched,
      ...fields,
    });
  }

  /** A probe is one word: its relation, five bits of level, and whether it is absent. */
  #probes(probes: Probe[]): [number, number] {
    return this.#append(
      probes.map(
        ({ relation, level, absent }) =>
          64 * index(relation, Math.min(this.#relations, 2 ** 26)) +
          2 * index(level, this.#matched) +
          Number(absent),
      ),
    );
  }

  #mask(levels: number[]): number {
    return levels.reduce((mask, level) => mask | (1 << index(level, this.#matched)), 0);
  }

  #append(words: number[]): [number, number] {
    return [this.#start + this.records.length, this.#start + this.records.push(...words)];
  }
}

export function flattenPlan(
  plan: Plan,
  graph: { rows: number; columns: number },
  mostRoomWords: number,
): FlatPlan {
  const { levels, sets, pools, terms } = plan;
  index(levels.length - 1, MOST_LEVELS);
  expect(
    sets.length <= planLimits.sets && pools.length <= planLimits.pools && terms.length <= planLimits.terms,
  );
  const steps = levels.length + sets.length + pools.length + 1;
  const layout = new Layout(graph.columns, Math.floor(graph.rows / graph.columns), steps);
  const room = roomFor(plan, mostRoomWords);
  let built = 0;
  for (const [at, level] of levels.entries()) {
    layout.addLevel(level);
    while (at + 1 < levels.length && sets[built]?.level === at) layout.addSet(sets[built++]!, room);
  }
  expect(built === sets.length);
  for (const pool of pools) layout.addPool(pool);
  const [firstTerm, lastTerm] = layout.addEnd(terms);
  const words = Uint32Array.from([
    ...layout.steps.flatMap((step) => stepFields.map((name) => step[name])),
    ...layout.records,
    ...new Array<number>(2 * levels.length).fill(0),
  ]);
  return { words, steps, levels: levels.length, firstTerm, lastTerm, roomWords: layout.roomWords };
}
