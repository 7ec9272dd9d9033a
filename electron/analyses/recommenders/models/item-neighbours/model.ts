// An item's score is the sum of its similarities to the items of a user's history: a row of X·W, where X says who has
// what, and row i of W holds the nearest neighbours of item i. So a score splits exactly into one term for each item.
import type { HostCsr } from '../../../../common/arrays.ts';
import type { TopLists } from '../../../../common/backend/als-ops.ts';
import { rowOf, type ListFilter, type Model, type Users } from '../../model.ts';
import { countingTo } from '../../small-matrix.ts';
import type { ProductViews, SparseProduct } from '../../sparse-products.ts';

const PAGE_SLOTS = 1 << 17;

type Rows = Omit<SparseProduct, 'right'>;

function fromLists(left: Int32Array[]): Rows {
  return { left, rows: countingTo(left.length) };
}

function eachAlone(items: Int32Array): Rows {
  return fromLists(Array.from(items, (item) => Int32Array.of(item)));
}

export function neighbourModel(views: ProductViews, histories: HostCsr, right: HostCsr): Model {
  /** A single user is read from their own row, which saves checking the whole matrix. */
  function rowsOf(users: Users, skips: boolean): Rows {
    if (!(users instanceof Int32Array)) return fromLists(users.map(({ items }) => items));
    if (skips || !users.every((user) => user >= 0 && user === users[0]))
      return { left: histories, rows: users };
    return { left: [rowOf(histories, users[0] ?? 0).items], rows: new Int32Array(users.length) };
  }

  async function* lists(
    { left, rows }: Rows,
    k: number,
    { allowed, skip }: ListFilter,
  ): AsyncGenerator<TopLists> {
    const pageRows = Math.ceil(PAGE_SLOTS / k);
    for (let first = 0; first < rows.length; first += pageRows)
      yield views.topProducts({
        left,
        right,
        rows: rows.subarray(first, first + pageRows),
        k,
        allowed,
        skip: skip?.matrix,
      });
  }

  return {
    // The sums are exact, so only a user whose items have no neighbour left to give is without a signal.
    leastSignal: 0,
    topK: (users, k, filter) => lists(rowsOf(users, !!filter.skip), k, filter),
    score: async (users, columns) => views.productEntries({ ...rowsOf(users, false), right, columns }),
    similar: (items, k, allowed) => lists(eachAlone(items), k, { allowed }),
    async explain(user) {
      const { items } = typeof user === 'number' ? rowOf(histories, user) : user;
      const neighbours = Array.from(items, (item) => rowOf(right, item));
      return {
        history: { items },
        partsOf: (item) => ({
          base: 0,
          contributions: neighbours.map((row) => row.values![row.items.indexOf(item)] ?? 0),
        }),
      };
    },
  };
}
