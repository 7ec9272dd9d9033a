import { InputError } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import type { SimilarityOptions } from './similarity-graph.ts';
import { similarityOf } from './similar.ts';
import type { TrainedModel } from './trained-model.ts';

export interface SimilarPairs {
  /** 1 for each item that takes part. The others are not counted in `from` and `to`. */
  marks: Uint8Array;
  from: Int32Array;
  to: Int32Array;
  cosines: Float32Array;
}

/** Each item with its most similar. A pair comes once. */
export async function similarPairs(model: TrainedModel, options: SimilarityOptions): Promise<SimilarPairs> {
  const similar = await similarityOf(model);
  const { neighbours: k, minRatings, minSimilarity, mutual } = options;
  const counts = await model.counts('items');
  const marks = Uint8Array.from(counts, (count) => Number(count >= minRatings));
  const members = counts.map((_, item) => item).filter((item) => marks[item]);
  if (members.length < 2)
    throw new InputError(`Fewer than two items have ${formatCount(minRatings)} or more training ratings.`);
  const numbers = new Int32Array(counts.length);
  members.forEach((item, number) => (numbers[item] = number));

  const nearest = new Int32Array(members.length * k).fill(-1);
  const cosines = new Float32Array(nearest.length);
  let done = 0;
  for await (const { items, scores } of similar(members, k + 1, marks)) {
    members.subarray(done, (done += items.length / (k + 1))).forEach((item, row) => {
      let slot = numbers[item]! * k;
      // An item is among its own nearest, unless it has many twins.
      for (let at = row * (k + 1), end = slot + k; at < (row + 1) * (k + 1) && slot < end; at++) {
        const cosine = Math.max(-1, Math.min(1, scores[at]!));
        if (items[at]! < 0 || items[at] === item || cosine < minSimilarity) continue;
        nearest[slot] = numbers[items[at]!]!;
        cosines[slot++] = cosine;
      }
    });
    model.session.report({ stage: 'Finding each item’s neighbours', fraction: done / members.length });
  }

  const slots = nearest
    .map((_, slot) => slot)
    .filter((slot) => {
      const [own, other] = [Math.floor(slot / k), nearest[slot]!];
      if (other < 0) return false;
      return nearest.subarray(other * k, (other + 1) * k).includes(own) ? own < other : !mutual;
    });
  return {
    marks,
    from: slots.map((slot) => Math.floor(slot / k)),
    to: slots.map((slot) => nearest[slot]!),
    cosines: Float32Array.from(slots, (slot) => cosines[slot]!),
  };
}
