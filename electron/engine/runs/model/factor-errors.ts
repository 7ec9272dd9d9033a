import { factorErrors } from '../../../analyses/recommenders/factors/factor-errors.ts';
import type { FactorError } from '../../../common/datasets/matrix-picture.ts';
import { InputError } from '../../../common/errors.ts';
import { withModel, type ModelContext, type ModelRequest } from './with-model.ts';

/** Ratings times factors: with fewer, the CPU is done before a GPU has started. */
const WORTH_A_GPU = 2e9;

export async function findFactorErrors(
  { project, runId }: ModelRequest,
  context: ModelContext,
): Promise<FactorError[]> {
  const run = project.runs.find(({ id }) => id === runId);
  if (project.datasets.find(({ id }) => id === run?.datasetId)?.location)
    throw new InputError('The error after each factor needs the ratings, and these stay on their cluster.');
  const work = Number(run?.result?.trainRows) * Number(run?.parameters.factors);
  const onGpu = run?.backend?.name === 'cuda' && work > WORTH_A_GPU;
  try {
    return await withModel(
      { project, runId, choice: { backend: onGpu ? 'auto' : 'cpu' } },
      context,
      factorErrors,
    );
  } finally {
    if (onGpu) context.workspace.close();
  }
}
