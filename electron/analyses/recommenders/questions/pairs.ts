import { scoredCode, type ModelSide } from '../model.ts';
import type { ScoredPair } from './answers.ts';
import { directoryOf } from './directory.ts';
import type { TrainedModel } from './trained-model.ts';

/** Ids as typed, the same number of each. */
export type Pairs = Record<ModelSide, string[]>;

/** Scores pairs as the test rows were. */
export async function pairScorer(model: TrainedModel): Promise<(pairs: Pairs) => Promise<ScoredPair[]>> {
  const { session } = model;
  const scorer = await model.load();

  async function resolve(
    side: ModelSide,
    ids: string[],
  ): Promise<{ scored: Int32Array; ratings: Int32Array; names: string[] }> {
    const [counts, directory] = [await model.counts(side), await directoryOf(session, side)];
    const table = session.dataset.ids(side);
    const codes = Int32Array.from(ids, (id) => table.codeOf(id));
    return {
      scored: codes.map((code) => scoredCode(scorer, counts, code)),
      ratings: codes.map((code) => counts[code] ?? 0),
      names: ids.map((id, at) => directory.names[codes[at]!] ?? id),
    };
  }

  return async (pairs) => {
    const [users, items] = [await resolve('users', pairs.users), await resolve('items', pairs.items)];
    const scores = await scorer.score(users.scored, items.scored);
    return Array.from(scores, (score, at): ScoredPair => {
      const [coldUser, coldItem] = [users.ratings[at] === 0, items.ratings[at] === 0];
      return {
        user: pairs.users[at]!,
        item: pairs.items[at]!,
        userName: users.names[at]!,
        itemName: items.names[at]!,
        score,
        cold: coldUser ? (coldItem ? 'both' : 'user') : coldItem ? 'item' : null,
      };
    });
  };
}
