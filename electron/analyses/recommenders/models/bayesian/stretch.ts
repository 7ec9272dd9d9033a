// The mean of a few draws in a row. Over so few, the factors turn too little to blur, so their means can be multiplied.
import type { Floats } from '../../../../common/backend/handles.ts';
import type { Scope } from '../../../../common/backend/scope.ts';
import type { ModelSide } from '../../model.ts';
import { draw } from './chain.ts';
import { ACTIVITY, CONSTANT } from './descriptions.ts';
import { floatsOf } from './features.ts';
import type { StartedChain } from './start.ts';

export interface StretchSide {
  /** Each row less `stranger`. One without ratings is its prior mean. */
  table: Floats;
  /** The prior mean of a row of which nothing is known. */
  stranger: Float32Array;
  /** The effect of ACTIVITY. */
  activity: Float32Array;
}

export interface Stretch extends Record<ModelSide, StretchSide> {
  /** The effect on a user of having rated each item. */
  rated?: Floats;
}

/** Makes `count` draws, from the number `first` on. */
export async function drawStretch(
  chain: StartedChain,
  scope: Scope,
  { first, count }: { first: number; count: number },
  report: (done: number) => void,
): Promise<Stretch> {
  const { backend, sides } = chain;
  const width = chain.factors + 1;
  const rated = sides.users.ratedSets?.values;
  const drawn = Object.values(sides).flatMap(({ table, described }) => [table, described.values]);
  const means = new Map<Floats, Floats>();
  for (const array of rated ? [...drawn, rated] : drawn)
    means.set(array, scope.own(await backend.allocate('float32', array.length)));
  for (let at = 0; at < count; at++) {
    await draw(chain, first + at);
    for (const [left, result] of means)
      await backend.elementwise({ operation: 'copy', left, scale: 1 / count, result, accumulate: true });
    report((at + 1) / count);
  }

  async function sideOf(name: ModelSide): Promise<StretchSide> {
    const { unrated, described, descriptions } = sides[name];
    const [table, effects] = [means.get(sides[name].table)!, means.get(described.values)!];
    await backend.multiplyDense({ matrix: unrated, table: effects, width, result: table, accumulate: true });
    const activity = await backend.read(effects, ACTIVITY * width, width);
    const constant = await backend.read(effects, CONSTANT * width, width);
    const stranger = constant.map((value, at) => value + descriptions.idleActivity * activity[at]!);
    const right = await floatsOf({ backend, scope }, stranger);
    await backend.elementwise({
      operation: 'subtract',
      left: table,
      right,
      per: 'column',
      width,
      result: table,
    });
    return { table, stranger, activity };
  }

  return { users: await sideOf('users'), items: await sideOf('items'), rated: rated && means.get(rated) };
}
