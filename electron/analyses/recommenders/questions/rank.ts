import type { FactorModel } from '../../../common/backend/als-ops.ts';
import { withScope } from '../../../common/backend/scope.ts';
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import { MAX_LIST_LENGTH } from '../least-squares/parameters.ts';
import type { Session } from '../../analysis.ts';
import type { Embedding } from './trained-model.ts';

export interface Ranked {
  item: number;
  score: number;
}

/** The best of the flagged items for one vector, however many are asked for. It clears the flags of those. */
export function rankItems(
  { backend }: Session,
  against: Omit<FactorModel, 'users'>,
  user: Embedding,
  candidates: Uint8Array,
  top: number,
): Promise<Ranked[]> {
  return withScope(backend, async (scope) => {
    const users = {
      rows: 1,
      factors: scope.own(await uploadChunk(backend, 'float32', user.factors)),
      biases:
        against.items.biases && scope.own(await uploadChunk(backend, 'float32', Float32Array.of(user.bias))),
    };
    const allowed = scope.own(await backend.allocate('uint8', candidates.length));
    const ranked: Ranked[] = [];
    while (ranked.length < top) {
      await backend.write(allowed, 0, candidates);
      const k = Math.min(top - ranked.length, MAX_LIST_LENGTH);
      const model = { ...against, users };
      const { items, scores } = await backend.topItems({ model, users: Int32Array.of(0), k, allowed });
      for (const [at, item] of items.entries()) {
        if (item < 0) return ranked;
        ranked.push({ item, score: scores[at]! });
        candidates[item] = 0;
      }
    }
    return ranked;
  });
}

/** What fills a list where the model has nothing to say. */
export class Reserve {
  readonly #counts: Int32Array;
  readonly #popular: Int32Array;
  readonly #untrained: Int32Array;

  constructor(counts: Int32Array, byPopularity: Int32Array, allowed: Uint8Array) {
    this.#counts = counts;
    this.#popular = byPopularity.filter((item) => allowed[item]);
    this.#untrained = this.#popular.filter((item) => counts[item] === 0);
  }

  /** The most rated items, each scored by its number of ratings. */
  popular(seen: Int32Array, count: number): Ranked[] {
    return firstUnseen(this.#popular, seen, count).map((item) => ({ item, score: this.#counts[item]! }));
  }

  untrained(seen: Int32Array, count: number, score: number): Ranked[] {
    return firstUnseen(this.#untrained, seen, count).map((item) => ({ item, score }));
  }
}

function firstUnseen(order: Int32Array, seen: Int32Array, count: number): number[] {
  const skipped = new Set(seen);
  const found: number[] = [];
  for (let at = 0; at < order.length && found.length < count; at++) {
    if (!skipped.has(order[at]!)) found.push(order[at]!);
  }
  return found;
}
