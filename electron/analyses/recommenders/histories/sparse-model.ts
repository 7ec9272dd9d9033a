// An item's score is a row of H·W, where H weighs each user's items, and row i of the sparse W says what item i adds to
// the others. So a score splits exactly into one term for each item of the history.
import type { HostCsr } from '../../../common/arrays.ts';
import type { Session } from '../../analysis.ts';
import { rowOf, type Model } from '../model.ts';
import { countingTo } from '../small-matrix.ts';
import { topProducts } from './top-products.ts';
import { chooseRows, eachAlone, weightedRow, type WeightedHistories } from './weighted-histories.ts';

/** `terms` has one for each item, of 0 or more, which is added to its score for every user. */
export function sparseModel(
  session: Session,
  histories: WeightedHistories,
  right: HostCsr,
  terms?: Float32Array,
): Model {
  const { boosts } = histories;
  const base = terms && {
    terms,
    leaders: countingTo(terms.length)
      .filter((item) => terms[item]! > 0)
      .sort((a, b) => terms[b]! - terms[a]! || a - b),
  };

  return {
    // The sums are exact, so only a user whose items have no neighbour left to give is without a signal.
    leastSignal: 0,
    fallbackScores: histories.fallbackScores,
    topK: (users, k, { allowed, skip }) =>
      topProducts(session, {
        ...chooseRows(histories, users, !!skip),
        right,
        k,
        allowed,
        skip: skip?.matrix,
        scales: boosts,
        base: base && { ...base, leaders: base.leaders.filter((item) => allowed[item]) },
      }),
    score: async (users, columns) =>
      session.views
        .productEntries({ ...chooseRows(histories, users, false), right, columns })
        .map((sum, at) => sum * (boosts?.[columns[at]!] ?? 1) + (terms?.[columns[at]!] ?? 0)),
    similar: (items, k, allowed) => topProducts(session, { ...eachAlone(items), right, k, allowed }),
    async explain(user) {
      const { items, values } = weightedRow(histories, user);
      const rows = Array.from(items, (item) => rowOf(right, item));
      return {
        history: { items },
        partsOf: (item) => ({
          base: terms?.[item] ?? 0,
          contributions: rows.map((row, at) => {
            const place = row.items.indexOf(item);
            return place < 0 ? 0 : (row.values?.[place] ?? 1) * (values?.[at] ?? 1) * (boosts?.[item] ?? 1);
          }),
        }),
      };
    },
  };
}
