import type { MemoryNeed, MemoryQuestion } from '../../../common/memory/need.ts';
import type { SplitParameters } from './parameters.ts';

/** The dense scores that are made at once, where there is room. */
export const PAGE_CELLS = { cuda: 2 ** 26, other: 2 ** 23 };
/** A sparse product with fewer terms is not worth a GPU. */
export const LEAST_GPU_TERMS = 2e7;

export function roundedUp(count: number, step: number): number {
  return Math.ceil(count / step) * step;
}

/** Ids, and entries in each part. */
export interface SplitSizes {
  users: number;
  items: number;
  train: number;
  test: number;
  validation: number;
}

/** The parts that a split will make, near enough. */
export function expectedSizes({ dataset, testDataset, parameters }: MemoryQuestion): SplitSizes {
  const { split, testFraction, folds, validationFraction = 0 } = parameters as SplitParameters;
  const { users, items, ratings } = dataset.summary as { users: number; items: number; ratings: number };
  const cut = split === 'folds' ? ratings / folds : split === 'last' ? users : ratings * testFraction;
  const known = ratings - (testDataset ? 0 : Math.min(cut, ratings));
  const validation =
    validationFraction === 0 ? 0 : split === 'last' ? Math.min(users, known) : known * validationFraction;
  return { users, items, train: known - validation, test: testDataset?.rows ?? ratings - known, validation };
}

/** The merged ratings, and the parts that are cut from them. */
export function splitHostBytes({ dataset, parameters }: MemoryQuestion, sizes: SplitSizes): number {
  const isCut = sizes.train < dataset.rows && sizes.test + sizes.validation > 0;
  const times = isCut && ['time', 'last'].includes(String(parameters.split)) ? 8 : 0;
  const known = sizes.validation > 0 && sizes.test > 0 ? 8 * sizes.train : 0;
  return (isCut ? 17 + times : 8) * dataset.rows + known + 40 * (sizes.users + sizes.items);
}

/** For a ranking model that keeps `ownBytes` on the host. The device holds only what the most popular lists need. */
export function estimateRanking(question: MemoryQuestion, ownBytes = 0): MemoryNeed {
  const sizes = expectedSizes(question);
  const { users, items, train, validation } = sizes;
  const least =
    16 * (users + items) + 8 * Math.min(users * (Number(question.parameters.top) + 1), 2 ** 20) + 8000;
  const whole = least + (validation > 0 ? 2 : 1) * (4 * (train + validation) + 8 * users);
  return {
    whole,
    least,
    leastFor: 'a page of lists',
    outOfCore: false,
    host: splitHostBytes(question, sizes) + ownBytes,
  };
}
