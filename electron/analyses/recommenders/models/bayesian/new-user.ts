// A user's posterior mean against the averaged items. Their prior mean m is the effects of what they rated, and the
// line x = m + A⁻¹ Σ p_j·(r_j − the score that m gives j)·y_j, with A = the prior's precision + Σ p_j·y_j·y_jᵀ. So a
// score has two terms for each rating: that the item was rated at all, and how its rating surprised.
import type { HostArray } from '../../../../common/arrays.ts';
import type { Backend } from '../../../../common/backend/backend.ts';
import type { ArrayStore } from '../../../analysis.ts';
import { saveSide } from '../../factors/model-arrays.ts';
import type { StoredFactors } from '../../factors/stored-factors.ts';
import { dot } from '../../factors/vectors.ts';
import { factorise } from '../../least-squares/cholesky.ts';
import type { Embedding, Explainer, UserRow } from '../../model.ts';
import type { Average } from './average.ts';
import { TRUST_STRENGTH } from './chain.ts';
import { activityOf } from './descriptions.ts';
import { memberScale, setScale } from './features.ts';

/** Added to the covariance's diagonal, as a share of its largest entry there, so that it can be inverted. */
const JITTER = 1e-5;
/** How often the user’s trust is estimated anew from the solution. More rounds change little. */
const TRUST_ROUNDS = 2;

interface Solution {
  solve(target: ArrayLike<number>): Float64Array;
  /** Each rating's surprise times its precision. */
  pulls: number[];
  /** From the prior mean. */
  step: Float64Array;
}

export interface SolvedUser {
  embedding: Embedding;
  /** `bias` is that of the user whose scores are explained. */
  explainer(bias: number): Explainer;
}

export async function saveForNewUsers(backend: Backend, average: Average, arrays: ArrayStore): Promise<void> {
  const { factors, covariance, precisions, activity, rated } = average;
  await backend.download(covariance, arrays.create('user-covariance', 'float32', [factors + 1, factors + 1]));
  await backend.download(precisions, arrays.create('item-precisions', 'float32', [precisions.length]));
  for (const [name, side] of Object.entries({ activity, rated }))
    if (side) await saveSide(backend, name, side, factors, arrays);
}

/** Reads a row of saved effects, with its bias last. */
function effectsOf(
  arrays: ArrayStore,
  name: string,
  factors: number,
): (row: number, scale: number) => Float64Array {
  const [table, biases] = ['factors', 'biases'].map((part) => arrays.open(`${name}-${part}`, 'float32')) as [
    HostArray<'float32'>,
    HostArray<'float32'>,
  ];
  return (row, scale) =>
    Float64Array.from(
      [...table.read(row * factors, factors), ...biases.read(row, 1)],
      (value) => value * scale,
    );
}

/** The lower triangle of the prior's precision. */
function priorPrecision(covariance: Float32Array, size: number): Float64Array[] {
  const rows = Array.from({ length: size }, (_, i) =>
    Float64Array.from(covariance.subarray(i * size, i * size + i + 1)),
  );
  const jitter = JITTER * Math.max(...rows.map((row) => row.at(-1)!));
  rows.forEach((row, i) => (row[i]! += jitter));
  const solve = factorise(rows);
  return rows.map((_, i) => solve(new Float64Array(size).with(i, 1)).slice(0, i + 1));
}

export async function solveUser(tables: StoredFactors, history: UserRow): Promise<SolvedUser> {
  const { stored, session, factors, mean } = tables;
  const { arrays } = stored;
  const size = factors + 1;
  const counts = await stored.counts('items');
  const precisions = arrays.open('item-precisions', 'float32');
  const ratedEffect = arrays.has('rated-factors') ? effectsOf(arrays, 'rated', factors) : undefined;
  const prior = await stored.resident('prior precision', () =>
    priorPrecision(arrays.open('user-covariance', 'float32').read(), size),
  );

  const activity = effectsOf(arrays, 'activity', factors);
  const origin = activity(0, 1);
  const ofActivity = activity(1, activityOf(history.items.length)).map((value, at) => value + origin[at]!);
  const line = ofActivity.slice();
  const sums = prior.map((row) => new Float64Array(row.length));
  const ratings = Array.from(history.items, (item, at) => {
    session.cancel.throwIfCancelled();
    const { factors: own, bias } = tables.embedding('items', item);
    const [y, precision] = [Float64Array.of(...own, 1), precisions.read(item, 1)[0]!];
    sums.forEach((row, i) => {
      for (let j = 0; j <= i; j++) row[j]! += precision * y[i]! * y[j]!;
    });
    const effect = ratedEffect?.(item, setScale(history.items.length) * memberScale(counts[item]!));
    effect?.forEach((value, i) => (line[i]! += value));
    return { y, precision, effect, target: history.values![at]! - mean - bias };
  });
  const surprises = ratings.map(({ y, target }) => target - dot(y, line));

  const solveWith = (trust: number): Solution => {
    const solve = factorise(prior.map((row, i) => row.map((cell, j) => cell + trust * sums[i]![j]!)));
    const pulls = ratings.map(({ precision }, at) => trust * precision * surprises[at]!);
    const step = solve(line.map((_, i) => ratings.reduce((sum, { y }, at) => sum + pulls[at]! * y[i]!, 0)));
    return { solve, pulls, step };
  };
  /** Its posterior mean, given the errors that a solution leaves and its own doubt about each rating. */
  const trustAfter = ({ solve, step }: Solution): number => {
    const squares = ratings.reduce(
      (sum, { y, precision }, at) =>
        sum + precision * ((surprises[at]! - dot(y, step)) ** 2 + dot(y, solve(y))),
      0,
    );
    return (TRUST_STRENGTH.users + ratings.length) / (TRUST_STRENGTH.users + squares);
  };
  let solution = solveWith(1);
  for (let round = 0; round < TRUST_ROUNDS; round++) solution = solveWith(trustAfter(solution));
  const { solve, pulls, step } = solution;
  step.forEach((value, i) => (line[i]! += value));

  return {
    embedding: { factors: Float32Array.from(line.subarray(0, factors)), bias: line[factors]! },
    explainer: (userBias) => ({
      history,
      partsOf(item) {
        const { factors: y, bias } = tables.embedding('items', item);
        // The user's bias is the same for every item, and so explains none.
        const weights = solve([...y, 0]);
        return {
          base: mean + bias + userBias + dot(y, ofActivity),
          contributions: ratings.map(
            (one, at) => pulls[at]! * dot(one.y, weights) + (one.effect ? dot(y, one.effect) : 0),
          ),
        };
      },
    }),
  };
}
