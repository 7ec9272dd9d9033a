// A blend's score is the weighted sum of its parts' scores, each divided by its scale for that user. So the parts of a
// score are the weighted sums of theirs. Every part must know the same users and items by the same codes.
import {
  scoredCode,
  type Explainer,
  type History,
  type Model,
  type ModelSide,
  type Scorer,
  type Users,
} from '../model.ts';
import type { Part, Scale } from './recipe.ts';
import { blendedLists } from './top-lists.ts';

export type LoadedPart = Pick<Part, 'weight' | 'scale'> & { model: Model };

export function divisorOf({ unit, exponent }: Scale, items: number): number {
  return unit * Math.max(items, 1) ** exponent;
}

function sumOfExplainers(explainers: Explainer[], factors: number[]): Explainer {
  const valueOf = new Map<number, number | undefined>();
  for (const { history } of explainers)
    history.items.forEach((item, at) => valueOf.set(item, valueOf.get(item) ?? history.values?.[at]));
  const items = Int32Array.from(valueOf.keys()).sort();
  const hasValues = items.every((item) => valueOf.get(item) !== undefined);
  const placeOf = new Map(Array.from(items, (item, at) => [item, at]));
  return {
    history: { items, ...(hasValues && { values: Float32Array.from(items, (item) => valueOf.get(item)!) }) },
    async partsOf(item) {
      const sum = { base: 0, contributions: Array.from(items, () => 0) };
      for (const [part, explainer] of explainers.entries()) {
        const { base, contributions } = await explainer.partsOf(item);
        sum.base += factors[part]! * base;
        contributions.forEach((contribution, at) => {
          sum.contributions[placeOf.get(explainer.history.items[at]!)!]! += factors[part]! * contribution;
        });
      }
      return sum;
    },
  };
}

/** `parts` go by falling weight. Similar items, vectors and the list for strangers are those of the first part that has them. */
export function blendModel(parts: LoadedPart[], counts: Record<ModelSide, Int32Array>): Model {
  if (parts.length === 1) return parts[0]!.model;
  const models = parts.map(({ model }) => model);
  const scoresUntrained = models.some((model) => model.scoresUntrained);

  function factorsOf(user: number | History): number[] {
    const items = typeof user === 'number' ? (counts.users[user] ?? 0) : user.items.length;
    return parts.map(({ weight, scale }) => weight / divisorOf(scale, items));
  }

  const score: Scorer<Users>['score'] = async (users, items) => {
    const scores: Float32Array[] = [];
    for (const model of models) {
      const coded = (side: ModelSide, codes: Int32Array): Int32Array =>
        scoresUntrained ? codes.map((code) => scoredCode(model, counts[side], code)) : codes;
      const who = users instanceof Int32Array ? coded('users', users) : users;
      scores.push(await model.score(who, coded('items', items)));
    }
    const sums = new Float32Array(items.length);
    let factors: number[] = [];
    for (let at = 0; at < sums.length; at++) {
      if (at === 0 || users[at] !== users[at - 1]) factors = factorsOf(users[at]!);
      let sum = 0;
      for (let part = 0; part < factors.length; part++) sum += factors[part]! * scores[part]![at]!;
      sums[at] = sum;
    }
    return sums;
  };

  /** What a part without explanations adds is left to the remainder. */
  async function explain(user: number | History): Promise<Explainer> {
    const explainers: Explainer[] = [];
    for (const model of models) if (model.explain) explainers.push(await model.explain(user));
    return sumOfExplainers(
      explainers,
      factorsOf(user).filter((_, part) => models[part]!.explain),
    );
  }

  return {
    ...(models.every(({ leastSignal }) => leastSignal !== undefined) && { leastSignal: 0 }),
    topK: (users, k, filter) => blendedLists({ models, factorsOf, score }, users, k, filter),
    score,
    scoresUntrained,
    ...(models.some((model) => model.explain) && { explain }),
    fallbackScores: models.find((model) => model.fallbackScores)?.fallbackScores,
    similar: models.find((model) => model.similar)?.similar,
    itemVectors: models.find((model) => model.itemVectors)?.itemVectors,
  };
}
