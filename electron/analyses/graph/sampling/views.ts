import type { HostArray, HostCsr } from '../../../common/arrays.ts';
import type { Dataset } from '../../../common/dataset.ts';
import type { Exploration } from '../../../common/graphs/exploration.ts';

/** The ways that the edges of a typed list's entry run from its row's vertex. They are bits of its value. */
export const OUTWARD = 1;
export const INWARD = 2;
export const waysOf = { out: OUTWARD, in: INWARD, both: OUTWARD | INWARD };

export interface SamplingViews {
  /**
   * Neighbour lists in order of type, without self-loops, and with the repeats within a type merged. An entry's type
   * is its label's code + 1, and 0 without one. With `heaviest`, each entry has the total weight of its rows.
   */
  typedLists(
    dataset: Dataset,
    choice: Pick<Exploration, 'direction' | 'edgeLabel'> & { heaviest?: boolean },
  ): { matrix: HostCsr; types: HostArray<'int32'>; weights?: HostArray<'float64'> };
}
