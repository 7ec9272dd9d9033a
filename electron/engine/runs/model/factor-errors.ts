import { factorErrors } from '../../../analyses/recommenders/factors/factor-errors.ts';
import { isWorthGpu } from '../../../analyses/recommenders/traits.ts';
import type { FactorError } from '../../../common/datasets/matrix-picture.ts';
import { runIn } from '../../project/contents.ts';
import { withModel, type ModelContext, type ModelRequest } from './with-model.ts';

export async function findFactorErrors(
  { project, runId }: ModelRequest,
  context: ModelContext,
): Promise<FactorError[]> {
  const onGpu = isWorthGpu(runIn(project, runId));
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
