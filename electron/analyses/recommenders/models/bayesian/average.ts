// The mean of all the draws' predictions, as one model of factors. Putting a stretch's factors beside the average's adds
// their predictions, and a singular value decomposition then drops the weakest, so the memory never grows. The biases are
// averaged exactly. What a new user is solved from goes through the same linear map as the users do.
import { Matrix } from 'ml-matrix';
import type { FactorModel, FactorSide } from '../../../../common/backend/als-ops.ts';
import type { Backend } from '../../../../common/backend/backend.ts';
import type { Floats } from '../../../../common/backend/handles.ts';
import { withScope, type Scope } from '../../../../common/backend/scope.ts';
import { principalFactors } from '../../factors/principal-factors.ts';
import { dot } from '../../factors/vectors.ts';
import { floatsOf } from './features.ts';
import { EXTRA_FACTORS } from './spec.ts';
import type { StartedChain } from './start.ts';
import type { State } from './state.ts';
import type { Stretch } from './stretch.ts';

/** As a share of the strongest. Weaker factors are rounding. */
const LEAST_STRENGTH = 1e-5;

/** In the ratings' own units. A user or an item of which nothing is known is all zeros. */
export interface Average extends FactorModel {
  /** `mean` again, for a checkpoint. */
  intercept: Floats;
  /** A user's prior mean without activity and the effect of one unit of it, and the effect of having rated each item. */
  activity: FactorSide;
  rated?: FactorSide;
  /** Of a user's factors and bias, around those effects. */
  covariance: Floats;
  /** Of each item's ratings. */
  precisions: Floats;
}

/** What a line of the average, and a line of the stretch, add to the new line. A line ends in its bias. */
interface LineMap {
  kept: Matrix;
  added: Matrix;
}

interface Place {
  backend: Backend;
  scope: Scope;
}

export async function startAverage(chain: StartedChain, state: State): Promise<Average> {
  const factors = chain.factors + EXTRA_FACTORS;
  const { rows: users, columns: items } = chain.sides.users.matrix;
  const side = async (name: string, rows: number): Promise<FactorSide> => ({
    rows,
    factors: await state.array(`${name}-factors`, rows * factors),
    biases: await state.array(`${name}-biases`, rows),
  });
  const intercept = await state.array('intercept', 1);
  return {
    factors,
    mean: (await chain.backend.read(intercept))[0]!,
    intercept,
    users: await side('user', users),
    items: await side('item', items),
    activity: await side('activity', 2),
    rated: chain.sides.users.ratedSets && (await side('rated', items)),
    covariance: await state.array('covariance', (factors + 1) ** 2),
    precisions: await state.array('precisions', items),
  };
}

/** The Gram matrix of the average's factors beside the stretch's, each block times its weight. */
async function jointGram(
  { backend, scope }: Place,
  side: FactorSide,
  added: Floats,
  weights: number[],
): Promise<Matrix> {
  const product = async (left: Floats, right: Floats, weight: number): Promise<Matrix> => {
    const [rows, columns] = [left.length / side.rows, right.length / side.rows];
    const result = scope.own(await backend.allocate('float32', rows * columns));
    await backend.matrixProduct({
      rows,
      inner: side.rows,
      columns,
      left,
      right,
      transposeLeft: true,
      result,
    });
    return Matrix.from1DArray(rows, columns, await backend.read(result)).mul(weight);
  };
  const [ofKept, ofAdded] = weights as [number, number];
  const cross = await product(side.factors, added, ofKept * ofAdded);
  const size = cross.rows + cross.columns;
  return new Matrix(size, size)
    .setSubMatrix(await product(side.factors, side.factors, ofKept ** 2), 0, 0)
    .setSubMatrix(cross, 0, cross.rows)
    .setSubMatrix(cross.transpose(), cross.rows, 0)
    .setSubMatrix(await product(added, added, ofAdded ** 2), cross.rows, cross.rows)
    .subMatrix(0, size - 2, 0, size - 2);
}

/** For each side, the joint factors × the `rank` strongest ones. Both sides share a factor's strength equally. */
async function strongest(userGram: Matrix, itemGram: Matrix, rank: number): Promise<[Matrix, Matrix]> {
  const size = userGram.rows;
  const { users, items, strengths } = await principalFactors(
    userGram.to1DArray(),
    itemGram.to1DArray(),
    size,
  );
  const roots = strengths
    .slice(0, rank)
    .map((one) => Math.sqrt(Math.max(one, LEAST_STRENGTH * strengths[0]!)) || 1);
  const firstOf = (turn: Float32Array): Matrix =>
    Matrix.from1DArray(rank, size, turn.subarray(0, rank * size)).transpose();
  return [firstOf(users).divRowVector(roots), firstOf(items).mulRowVector(roots)];
}

/** `biasTerms` makes a bias of a line of the stretch. */
function lineMap(turn: Matrix, biasTerms: number[]): LineMap {
  const rank = turn.columns;
  const kept = Matrix.eye(rank + 1).setSubMatrix(turn.subMatrix(0, rank - 1, 0, rank - 1), 0, 0);
  const added = new Matrix(biasTerms.length, rank + 1)
    .setSubMatrix(turn.subMatrix(rank, turn.rows - 1, 0, rank - 1), 0, 0)
    .setColumn(rank, biasTerms);
  return { kept, added };
}

/** The stretch has `share` of the biases, and of the factors of one side of each product. */
function weighed({ kept, added }: LineMap, share: number, factorsToo: boolean): LineMap {
  const weigh = (map: Matrix, weight: number): Matrix =>
    factorsToo ? Matrix.mul(map, weight) : map.clone().mulColumn(map.columns - 1, weight);
  return { kept: weigh(kept, 1 - share), added: weigh(added, share) };
}

function applyMap(
  backend: Backend,
  { kept, added }: LineMap,
  side: FactorSide,
  table: Floats,
): Promise<void> {
  const [rank, { rows }, biases] = [kept.rows - 1, side, side.biases!];
  return withScope(backend, async (scope) => {
    const add = async (left: Floats, part: Matrix, result: Floats): Promise<void> => {
      const right = await floatsOf({ backend, scope }, part.to1DArray());
      await backend.matrixProduct({
        rows,
        inner: part.rows,
        columns: part.columns,
        left,
        right,
        result,
        accumulate: true,
      });
    };
    const factors = scope.own(await backend.allocate('float32', side.factors.length));
    await add(side.factors, kept.subMatrix(0, rank - 1, 0, rank - 1), factors);
    await add(table, added.subMatrix(0, added.rows - 1, 0, rank - 1), factors);
    await backend.copy(factors, side.factors);
    await backend.elementwise({
      operation: 'copy',
      left: biases,
      scale: kept.get(rank, rank),
      result: biases,
    });
    await add(table, added.getColumnVector(rank), biases);
  });
}

/** The prior of a new user's scores becomes the weighted mean of the two priors. */
async function addPrior(
  chain: StartedChain,
  average: Average,
  { kept, added }: LineMap,
  share: number,
): Promise<void> {
  const { backend, sides, ratings } = chain;
  const before = Matrix.from1DArray(kept.rows, kept.rows, await backend.read(average.covariance));
  const precisions = Array.from(await backend.read(sides.users.precisions));
  const covariance = Matrix.add(
    kept
      .transpose()
      .mmul(before)
      .mmul(kept)
      .mul(1 - share),
    added.transpose().divRowVector(precisions).mmul(added).mul(share),
  );
  await backend.write(average.covariance, 0, Float32Array.from(covariance.to1DArray()));

  const result = average.precisions;
  const scale = (share * (await backend.read(chain.noisePrecision))[0]!) / ratings.deviation ** 2;
  await backend.elementwise({ operation: 'copy', left: result, scale: 1 - share, result });
  await backend.elementwise({ operation: 'copy', left: sides.items.trust, scale, result, accumulate: true });
}

/** Gives the stretch `share` of the average. */
export async function addStretch(
  chain: StartedChain,
  scope: Scope,
  average: Average,
  { users, items, rated }: Stretch,
  share: number,
): Promise<void> {
  const { backend, factors } = chain;
  const { mean, deviation } = chain.ratings;
  const place = { backend, scope };
  const [userTurn, itemTurn] = await strongest(
    await jointGram(place, average.users, users.table, [1 - share, share * deviation]),
    await jointGram(place, average.items, items.table, [1, 1]),
    average.factors,
  );
  // A row's product with the other side's stranger is the same for all its pairs, and so is a part of its bias.
  const biasTerms = (stranger: Float32Array): number[] => Array.from(stranger).with(factors, 1);
  const userMap = lineMap(userTurn, biasTerms(items.stranger));
  userMap.added.mul(deviation);
  const itemMap = lineMap(
    itemTurn,
    biasTerms(users.stranger).map((term) => term * deviation),
  );

  const forUsers = weighed(userMap, share, true);
  await applyMap(backend, forUsers, average.users, users.table);
  await applyMap(backend, forUsers, average.activity, await floatsOf(place, users.activity));
  if (rated) await applyMap(backend, forUsers, average.rated!, rated);
  await applyMap(backend, weighed(itemMap, share, false), average.items, items.table);
  await addPrior(chain, average, userMap, share);

  const strangers =
    dot(users.stranger, items.stranger, factors) + users.stranger[factors]! + items.stranger[factors]!;
  average.mean = Math.fround((1 - share) * average.mean + share * (mean + deviation * strangers));
  await backend.write(average.intercept, 0, Float32Array.of(average.mean));
}
