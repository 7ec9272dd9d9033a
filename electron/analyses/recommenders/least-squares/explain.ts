// A user's vector solves A·x = Σ t_j·y_j over the items j that they rated, so the score of item i is
// y_i·x = Σ t_j · (y_j · A⁻¹y_i): one term for each rating. With biases, y_j has one more coordinate, which is 1.
// That of y_i is 0, which leaves the user's bias whole: it is the same for every item, and so explains none.
import type { Explanation } from '../questions/answers.ts';
import { directoryOf } from '../questions/directory.ts';
import type { Ranked } from '../questions/rank.ts';
import type { TrainedModel, UserRow } from '../questions/trained-model.ts';

const REASONS = 5;
/** As in the native solver: without a ridge, an unknown that the ratings leave open is 0. */
const PIVOT_FLOOR = 2e-6;

export function dot(a: ArrayLike<number>, b: ArrayLike<number>, length = a.length): number {
  let sum = 0;
  for (let at = 0; at < length; at++) sum += a[at]! * b[at]!;
  return sum;
}

/** Overwrites a lower triangle with its Cholesky factor, and returns the function that solves with it. */
function factorise(rows: Float64Array[]): (target: ArrayLike<number>) => Float64Array {
  const over = (value: number, pivot: number): number => (pivot > 0 ? value / pivot : 0);
  rows.forEach((row, i) => {
    for (let j = 0; j < i; j++) row[j] = over(row[j]! - dot(row, rows[j]!, j), rows[j]![j]!);
    const pivot = row[i]! - dot(row, row, i);
    row[i] = pivot > PIVOT_FLOOR * row[i]! ? Math.sqrt(pivot) : 0;
  });
  return (target) => {
    const x = Float64Array.from(target);
    rows.forEach((row, i) => (x[i] = over(x[i]! - dot(row, x, i), row[i]!)));
    for (let i = x.length - 1; i >= 0; i--) {
      x[i] = over(x[i]!, rows[i]![i]!);
      for (let j = 0; j < i; j++) x[j]! -= rows[i]![j]! * x[i]!;
    }
    return x;
  };
}

export type Explainer = (ranked: Ranked) => Explanation;

/** `contributions` has one for each of `rated`. */
export function explanationOf(
  { ids, names }: Record<'ids' | 'names', readonly string[]>,
  rated: UserRow,
  contributions: number[],
  base: number,
  score: number,
): Explanation {
  const parts = contributions.map((contribution, at) => ({ at, contribution }));
  const sumOf = (some: typeof parts): number => some.reduce((sum, part) => sum + part.contribution, 0);
  const most = parts
    .filter(({ contribution }) => contribution > 0)
    .sort((a, b) => b.contribution - a.contribution)
    .slice(0, REASONS);
  return {
    base,
    because: most.map(({ at, contribution }) => ({
      id: ids[rated.items[at]!]!,
      name: names[rated.items[at]!]!,
      value: rated.values?.[at] ?? null,
      contribution,
    })),
    others: sumOf(parts) - sumOf(most),
    remainder: score - base - sumOf(parts),
  };
}

/** `rated` holds what the user's vector was solved from. */
export async function explainer(model: TrainedModel, rated: UserRow, userBias: number): Promise<Explainer> {
  const { session, factors, biases, implicit } = model;
  const directory = await directoryOf(session, 'items');
  const size = factors + Number(biases);
  const termsOf = (item: number): { y: Float64Array; base: number } => {
    const embedding = model.embedding('items', item);
    const y = new Float64Array(size).fill(1);
    y.set(embedding.factors);
    return { y, base: biases ? model.mean + embedding.bias : 0 };
  };

  const gram = await model.gram();
  const start = gram && (await session.backend.read(gram));
  const { lambda, ridgeExponent, biasLambda } = model.ridge;
  const ridge = lambda * rated.items.length ** ridgeExponent;
  const system = Array.from({ length: size }, (_, i) => {
    const row = start
      ? Float64Array.from(start.subarray(i * size, i * size + i + 1))
      : new Float64Array(i + 1);
    row[i]! += i === factors ? (biasLambda ?? ridge) : ridge;
    return row;
  });
  const ratings = Array.from(rated.items, (item, at) => {
    session.cancel.throwIfCancelled();
    const { y, base } = termsOf(item);
    const given = model.solverValue(rated.values?.[at] ?? 1);
    for (let i = 0; i < size; i++) {
      const row = system[i]!;
      const scale = implicit ? given * y[i]! : y[i]!;
      for (let j = 0; j <= i; j++) row[j]! += scale * y[j]!;
    }
    return { y, target: implicit ? 1 + given : given - base };
  });
  const solve = factorise(system);

  return ({ item, score }) => {
    const { y, base } = termsOf(item);
    const weights = solve(y.fill(0, factors));
    const contributions = ratings.map((rating) => rating.target * dot(rating.y, weights));
    return explanationOf(directory, rated, contributions, base + userBias, score);
  };
}
