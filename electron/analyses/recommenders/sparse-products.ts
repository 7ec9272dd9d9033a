import type { HostCsr } from '../../common/arrays.ts';
import type { TopLists } from '../../common/backend/als-ops.ts';

/** One user's items in ascending order, with their values if the data has any. */
export interface UserRow {
  items: Int32Array;
  values?: Float32Array;
}

/** Some rows of left × right, which is never formed. A matrix without values holds ones. */
export interface SparseProduct {
  /** A matrix, or a few rows. */
  left: HostCsr | UserRow[];
  right: HostCsr;
  rows: Int32Array;
}

export interface TopProducts extends SparseProduct {
  k: number;
  /** Row r lists the columns that row r of the product may not keep. */
  skip?: HostCsr;
  /** A flag for each column. */
  allowed?: Uint8Array;
  /** Divides entry (i, j) of a square product by norms[i] × norms[j] + shrink, and leaves out the diagonal. */
  cosines?: { norms: Float64Array; shrink: number };
  /** A factor for each column. */
  scales?: Float32Array;
  /** A term for each column, which is added to every row, and the columns whose term is above 0, from the largest. */
  base?: { terms: Float32Array; leaders: Int32Array };
  /** `right` holds sequences, and a value of `left` is a place in one. What comes d ≤ window places later gains 1/d. */
  window?: number;
  /** Lists the kept entries by column, and not from the largest. */
  byColumn?: boolean;
}

/** They run on the host's threads. histories/top-products.ts turns to a GPU where that is faster. */
export interface ProductViews {
  /** The k largest entries other than 0 of each row. */
  topProducts(request: TopProducts): TopLists;
  /** The entry in each row and the column beside it, or 0 where either is −1. */
  productEntries(request: SparseProduct & { columns: Int32Array }): Float32Array;
  identity(size: number): HostCsr;
}
