// A user's vector solves A·x = Σ t_j·y_j over the items j that they rated, so the score of item i is
// y_i·x = Σ t_j · (y_j · A⁻¹y_i): one term for each rating. With biases, y_j has one more coordinate, which is 1.
// That of y_i is 0, which leaves the user's bias whole: it is the same for every item, and so explains none.
import { dot } from '../factors/vectors.ts';
import type { Explainer, UserRow } from '../model.ts';
import { gramOf, type UserEquations } from './fold-in.ts';

/** As in the native solver: without a ridge, an unknown that the ratings leave open is 0. */
const PIVOT_FLOOR = 2e-6;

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

/** `rated` holds what the user's vector was solved from. */
export async function explainer(
  equations: UserEquations,
  rated: UserRow,
  userBias: number,
): Promise<Explainer> {
  const { tables: model, weigh } = equations;
  const { session, factors, biases } = model;
  const size = factors + Number(biases);
  const termsOf = (item: number): { y: Float64Array; base: number } => {
    const embedding = model.embedding('items', item);
    const y = new Float64Array(size).fill(1);
    y.set(embedding.factors);
    return { y, base: biases ? model.mean + embedding.bias : 0 };
  };

  const gram = await gramOf(equations);
  const start = gram && (await session.backend.read(gram));
  const { lambda, ridgeExponent, biasLambda } = equations.ridge;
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
    const value = rated.values?.[at] ?? 1;
    const given = weigh?.(value) ?? value;
    for (let i = 0; i < size; i++) {
      const row = system[i]!;
      const scale = weigh ? given * y[i]! : y[i]!;
      for (let j = 0; j <= i; j++) row[j]! += scale * y[j]!;
    }
    return { y, target: weigh ? 1 + given : given - base };
  });
  const solve = factorise(system);

  return {
    history: rated,
    partsOf(item) {
      const { y, base } = termsOf(item);
      const weights = solve(y.fill(0, factors));
      return { base: base + userBias, contributions: ratings.map((one) => one.target * dot(one.y, weights)) };
    },
  };
}
