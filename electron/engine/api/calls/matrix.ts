import { matrixFacts } from '../../../analyses/matrix/facts.ts';
import { heatMap } from '../../../analyses/matrix/heat-map.ts';
import { heatMapRequestSchema } from '../../../common/datasets/matrix-picture.ts';
import { findFactorErrors } from '../../runs/model/factor-errors.ts';
import { call, job, ofDataset, ofRun } from '../call.ts';
import { inSession } from '../in-session.ts';

export const matrixCalls = {
  facts: call(ofDataset).work('queries', inSession(matrixFacts)),
  heatMap: call(heatMapRequestSchema.extend(ofDataset.shape)).work('queries', inSession(heatMap)),
  /** For a finished ALS run. */
  factorErrors: job('Adding up the factors', ofRun).both(
    'queries',
    findFactorErrors,
    (input, { engine, work }) => engine.remember(`factor errors ${input.runId}`, () => work(input)),
  ),
};
