// The mean of a few draws in a row. Over so few, the factors turn too little to blur, so their means can be multiplied.
import type { Floats } from '../../../../common/backend/handles.ts';
import type { Scope } from '../../../../common/backend/scope.ts';
import type { ModelSide } from '../../model.ts';
import { draw } from './chain.ts';
import { ACTIVITY, CONSTANT } from './descriptions.ts';
import type { StartedChain, StartedSide } from './start.ts';

export interface StretchSide {
  /** Each row less `stranger`. One without ratings differs from that by its attributes' effects. */
  table: Floats;
  /** A row of which nothing is known: the mean of the least rated ones. The effects alone would have to extrapolate. */
  stranger: Float32Array;
  /** Two lines: the prior mean with typical attributes and no activity, less `stranger`, and the effect of ACTIVITY. */
  activity: Float32Array;
}

export interface Stretch extends Record<ModelSide, StretchSide> {
  /** The effect on a user of having rated each item. */
  rated?: Floats;
}

/** Gives each attribute's typical value the mean of its effects. Returns the prior mean of a row that has only those. */
function fillInTypical(
  { descriptions, means }: StartedSide,
  effects: Float32Array,
  width: number,
): Float32Array {
  const { groups, idleActivity } = descriptions;
  const typical = new Float32Array(width);
  for (let at = 0; at < width; at++) {
    typical[at] = effects[CONSTANT * width + at]! + idleActivity * effects[ACTIVITY * width + at]!;
    for (let feature = ACTIVITY + 1, sum = 0; feature < groups.length; feature++) {
      sum += means[feature]! * effects[feature * width + at]!;
      if (groups[feature + 1] === groups[feature]) continue;
      typical[at]! += effects[feature * width + at] = sum;
      sum = 0;
    }
  }
  return typical;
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
    const side = sides[name];
    const [table, effects] = [means.get(side.table)!, means.get(side.described.values)!];
    const [left, result] = [side.newcomerShares, scope.own(await backend.allocate('float32', width))];
    await backend.matrixProduct({ rows: 1, inner: left.length, columns: width, left, right: table, result });
    const [stranger, values] = [await backend.read(result), await backend.read(effects)];
    const origin = fillInTypical(side, values, width).map((value, at) => value - stranger[at]!);
    origin.forEach((value, at) => (values[CONSTANT * width + at]! -= value));
    await backend.write(effects, 0, values);
    await backend.multiplyDense({
      matrix: side.unrated,
      table: effects,
      width,
      result: table,
      accumulate: true,
    });
    const activity = Float32Array.of(...origin, ...values.subarray(ACTIVITY * width, (ACTIVITY + 1) * width));
    await backend.elementwise({
      operation: 'subtract',
      left: table,
      right: result,
      per: 'column',
      width,
      result: table,
    });
    return { table, stranger, activity };
  }

  return { users: await sideOf('users'), items: await sideOf('items'), rated: rated && means.get(rated) };
}
