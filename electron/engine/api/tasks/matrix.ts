import { matrixFacts } from '../../../analyses/matrix/facts.ts';
import { heatMap } from '../../../analyses/matrix/heat-map.ts';
import type { MatrixFacts } from '../../../common/datasets/matrix-picture.ts';
import { findFactorErrors } from '../../runs/model/factor-errors.ts';
import { inSession } from './in-session.ts';
import type { Tasks } from './task.ts';

export const matrixTasks = {
  facts: inSession<object, MatrixFacts>(matrixFacts),
  heatMap: inSession(heatMap),
  factorErrors: findFactorErrors,
} satisfies Tasks;
