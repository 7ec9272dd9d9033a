import { factorErrors } from '../../../analyses/recommenders/factors/factor-errors.ts';
import { isWorthGpu } from '../../../analyses/recommenders/traits.ts';
import type { FactorError } from '../../../common/datasets/matrix-picture.ts';
import { runIn } from '../../project/contents.ts';
import { withModel, type ModelContext, type ModelRequest } from './with-model.ts';

export function findFactorErrors(request: ModelRequest, context: ModelContext): Promise<FactorError[]> {
  const onGpu = isWorthGpu(runIn(request.project, request.runId));
  const found = withModel({ ...request, choice: { backend: onGpu ? 'auto' : 'cpu' } }, context, factorErrors);
  return onGpu ? found.finally(() => context.workspace.close()) : found;
}
