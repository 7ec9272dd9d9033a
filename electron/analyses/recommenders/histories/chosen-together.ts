import { rowLengths, type HostCsr } from '../../../common/arrays.ts';
import type { Model, StoredRun } from '../model.ts';
import type { SplitChoice } from '../split/views.ts';
import { topProducts } from './top-products.ts';

const USUAL_SHRINK = 10;

/** Similar items for a model whose scores relate no item to another: the shrunk cosine of item neighbours, found when asked. */
export function chosenTogether(stored: StoredRun<Pick<SplitChoice, 'merge'>>): Model['similar'] {
  return async function* (rows, k, allowed) {
    const { session, run, parameters } = stored;
    const byUser = stored.trainingRatings();
    const key = [run.id, run.analysis, byUser.entries];
    const byItem = session.views.transposed(session.dataset, parameters.merge, { isCut: false }, byUser, key);
    const [left, right] = [byItem, byUser].map((matrix) => ({ ...matrix, values: undefined })) as [
      HostCsr,
      HostCsr,
    ];
    const cosines = { norms: Float64Array.from(rowLengths(left), Math.sqrt), shrink: USUAL_SHRINK };
    yield* topProducts(session, { left, right, rows, k, allowed, cosines });
  };
}
