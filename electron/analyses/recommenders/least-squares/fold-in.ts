import { withScope } from '../../../common/backend/scope.ts';
import { allocateSide } from '../factors/model-arrays.ts';
import { solverSettings } from './solver-settings.ts';
import type { Embedding, TrainedModel, UserRow } from '../questions/trained-model.ts';

/** The half step of training that would solve this user, done exactly, against the items as they are. */
export async function foldIn(model: TrainedModel, rated: Required<UserRow>): Promise<Embedding> {
  const { session, factors } = model;
  const { backend } = session;
  const fixed = await model.itemSide();
  const gram = await model.gram();
  return withScope(backend, async (scope) => {
    const matrix = await session.uploadSmallCsr({
      columns: fixed.rows,
      offsets: BigInt64Array.of(0n, BigInt(rated.items.length)),
      indices: rated.items,
      values: rated.values.map((value) => model.solverValue(value)),
    });
    scope.own(matrix);
    const solved = await allocateSide(backend, scope, 1, model);
    const settings = solverSettings(
      { ...model.alsParameters, solver: 'exact', arithmetic: 'float32' },
      model.ridge,
    );
    const mean = model.biases ? model.mean : 0;
    await backend.solveRows({ ...settings, matrix, factors, fixed, solved, gram, mean });
    const bias = solved.biases ? (await backend.read(solved.biases))[0]! : 0;
    return { factors: await backend.read(solved.factors), bias };
  });
}
