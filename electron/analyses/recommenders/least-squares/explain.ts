// A user's vector solves A·x = Σ t_j·y_j over the items j that they rated, so the score of item i is
// y_i·x = Σ t_j · (y_j · A⁻¹y_i): one term for each rating. With biases, y_j has one more coordinate, which is 1.
// That of y_i is 0, which leaves the user's bias whole: it is the same for every item, and so explains none.
import { dot } from '../factors/vectors.ts';
import { rowOf, type Explainer, type History } from '../model.ts';
import { factorise } from './cholesky.ts';
import { gramOf, type UserEquations } from './fold-in.ts';

export async function explainer(
  equations: UserEquations,
  user: number | History,
  userBias: number,
): Promise<Explainer> {
  const { tables: model, weigh } = equations;
  const { session, factors, biases } = model;
  const rated = typeof user === 'number' ? rowOf(model.stored.trainingRatings(), user) : user;
  const values = weigh?.(user, rated) ?? rated.values;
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
    const given = values?.[at] ?? 1;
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
      const boost = model.trends.boosts?.[item] ?? 1;
      return {
        base: base + userBias,
        contributions: ratings.map((one) => boost * one.target * dot(one.y, weights)),
      };
    },
  };
}
