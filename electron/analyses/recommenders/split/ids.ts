import type { Dataset, Domain } from '../../../common/dataset.ts';

/** The ids of a split's rows or columns, by code: the dataset's, and then those that only its test dataset has. */
export function splitIds(domain: Domain, dataset: Dataset, testDataset: Dataset | undefined): string[] {
  const own = dataset.ids(domain);
  const others = testDataset?.ids(domain).slice() ?? [];
  return own.slice().concat(others.filter((id) => own.codeOf(id) < 0));
}
