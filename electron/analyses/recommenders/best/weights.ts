// A blend's weights, by a pattern search on the simplex, since the loss of lists has no gradient. From the best model
// alone, it moves toward or away from one model at a time, in ever smaller steps. Then it drops each part that earns
// too little, because every part costs time in each later question.
//
// Of two models that tie, either may have been lucky, and their mean is the safer. So uneven weights pay a small penalty.
import type { Mixer } from './exam.ts';

/** In least gains: what a blend is owed over a lone model that the validation rows cannot tell it from. */
export const HEDGE = 3;
const STEPS = [1 / 2, 1 / 4, 1 / 8, 1 / 16];

interface Point {
  weights: number[];
  loss: number;
}

/** A step below 0 moves away from the model, as far as a weight of 0 at most. */
function moved(weights: number[], model: number, step: number): number[] {
  const next = weights.map((weight, at) => Math.max(0, (1 - step) * weight + (at === model ? step : 0)));
  const total = next.reduce((sum, weight) => sum + weight);
  return next.map((weight) => weight / total);
}

export function withoutPart(weights: number[], model: number): number[] {
  return weights.map((weight, at) => (at === model ? 0 : weight / (1 - weights[model]!)));
}

function lowest(points: Point[]): Point {
  return points.reduce((best, point) => (point.loss < best.loss ? point : best));
}

/** They add up to 1. `leastGain` is a share of the loss. */
export function fitWeights({ lossOf }: Mixer, models: number, leastGain: number): number[] {
  function at(weights: number[]): Point {
    const [loss, squares] = [lossOf(weights), weights.reduce((sum, weight) => sum + weight ** 2, 0)];
    return { weights, loss: loss + HEDGE * leastGain * Math.abs(loss) * squares };
  }
  const all = Array.from({ length: models }, (_, model) => model);
  let best = lowest(all.map((model) => at(all.map((other) => Number(other === model)))));
  const margin = leastGain * Math.abs(best.loss);
  for (const step of STEPS) {
    for (;;) {
      const { weights } = best;
      const moves = all.flatMap((model) =>
        weights[model] === 1
          ? []
          : (weights[model] ? [step, -step] : [step]).map((by) => moved(weights, model, by)),
      );
      const next = lowest([best, ...moves.map(at)]);
      if (!(next.loss < best.loss - margin / 4)) break;
      best = next;
    }
  }
  for (;;) {
    const { weights } = best;
    const parts = all.filter((model) => weights[model]! > 0);
    const fewer = parts.length > 1 && lowest(parts.map((model) => at(withoutPart(weights, model))));
    if (!fewer || fewer.loss > best.loss + margin) return weights;
    best = fewer;
  }
}
