import { InputError } from '../../common/errors.ts';
import { withoutValidation } from '../experiments/retrain.ts';
import { formatCount, formatPercent, formatQuantity } from '../../common/format.ts';
import type { ProjectContents } from '../../common/project/manifest.ts';
import type { RunRecord } from '../../common/run.ts';
import { traitsOf, hasModel } from './recommenders.ts';

export interface RefitPlan {
  analysis: string;
  parameters: Record<string, unknown>;
  /** The rows of the run's own dataset that it did not train on. */
  addedRows: number;
  /** What the new run does and does not include. */
  description: string;
}

/** The same run with nothing held out, for as many iterations or epochs as its model had. */
export function planRefit(run: RunRecord, { datasets, runs }: ProjectContents): RefitPlan {
  if (!hasModel(run)) throw new InputError(`${run.name} has no finished model to refit.`);
  const again = { ...run, ...traitsOf(run).refit?.(run) };
  const { testDataset, startFactors, startFrom, ...kept } = withoutValidation(again);
  const { keptIteration, trainRows, validationRows, testRows } = run.result as Record<
    'keptIteration' | 'trainRows' | 'validationRows' | 'testRows',
    number
  >;
  const testName = datasets.find(({ id }) => id === testDataset)?.name ?? 'since deleted';
  const addedRows = validationRows + (testDataset === undefined ? testRows : 0);
  const keepsStart = runs.some(({ id }) => id === startFrom);
  const heldOut = formatPercent(addedRows / (trainRows + addedRows));
  const { round } = traitsOf(run);
  const sentences = [
    addedRows > 0 && `“${run.name}” held out ${heldOut} of its data, and has not learnt from that part.`,
    `A refit trains the same model on the whole dataset${round ? `, for ${formatQuantity(keptIteration, round)}` : ''}.`,
    testDataset === undefined
      ? 'Nothing is left to test on.'
      : `The ${formatCount(testRows)} rows of its test dataset (${testName}) are not included: to train on those too, import both as one table.`,
    (startFactors ?? startFrom) !== undefined && !keepsStart && 'It starts from random factors.',
  ];
  return {
    analysis: again.analysis,
    parameters: {
      ...kept,
      ...(keepsStart && { startFrom }),
      split: 'random',
      testFraction: 0,
    },
    addedRows,
    description: sentences.filter(Boolean).join(' '),
  };
}
