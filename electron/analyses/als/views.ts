import type { HostCsr } from '../../common/arrays.ts';
import type { Dataset } from '../../common/dataset.ts';

export type MergeRule = 'last' | 'mean' | 'sum';

export interface RatingsViews {
  /** Users by items, with repeated pairs merged. */
  ratings(dataset: Dataset, merge: MergeRule): HostCsr;
}
