import type { DeviceArray } from '../../../common/backend/handles.ts';
import { withScope } from '../../../common/backend/scope.ts';
import type { StoredFactors } from '../factors/stored-factors.ts';
import type { Embedding, History } from '../model.ts';
import { smallMatrix } from '../small-matrix.ts';
import type { Ridge } from './parameters.ts';
import { solverSettings } from './solver-settings.ts';

/** What a user's vector is solved from, beside their ratings. */
export interface UserEquations {
  tables: StoredFactors;
  ridge: Ridge;
  /** Makes the problem implicit: a value's confidence, less 1. */
  weigh?(value: number): number;
}

/** YᵀY of the items, which an implicit model's equations begin from. */
export async function gramOf({ tables, weigh }: UserEquations): Promise<DeviceArray<'float32'> | undefined> {
  if (!weigh) return undefined;
  const { factors, session } = tables;
  const table = (await tables.items()).factors;
  return tables.stored.resident('gram', async (scope) => {
    const result = scope.own(await session.backend.allocate('float32', factors * factors));
    await session.backend.gram({ table, factors, result });
    return result;
  });
}

/** The half step of training that would solve this user, done exactly, against the items as they are. */
export async function foldIn(equations: UserEquations, { items, values }: History): Promise<Embedding> {
  const { tables, ridge, weigh } = equations;
  const { factors } = tables;
  const { backend } = tables.session;
  const fixed = await tables.items();
  const gram = await gramOf(equations);
  return withScope(backend, async (scope) => {
    const offsets = Int32Array.of(0, items.length);
    const matrix = await smallMatrix(
      { backend, scope },
      fixed.rows,
      offsets,
      items,
      weigh ? values.map(weigh) : values,
    );
    const { users: solved } = await tables.withUsers(scope, [
      { factors: new Float32Array(factors), bias: 0 },
    ]);
    const settings = solverSettings({ solver: 'exact', cgSteps: 1, arithmetic: 'float32' }, ridge);
    const mean = tables.biases ? tables.mean : 0;
    await backend.solveRows({ ...settings, matrix, factors, fixed, solved, gram, mean });
    const bias = solved.biases ? (await backend.read(solved.biases))[0]! : 0;
    return { factors: await backend.read(solved.factors), bias };
  });
}
