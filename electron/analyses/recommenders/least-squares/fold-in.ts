import type { DeviceArray } from '../../../common/backend/handles.ts';
import { withScope } from '../../../common/backend/scope.ts';
import type { StoredFactors } from '../factors/stored-factors.ts';
import type { Embedding, History, UserRow } from '../model.ts';
import { smallMatrix } from '../small-matrix.ts';
import type { Ridge } from './parameters.ts';
import { exactSettings } from './solver-settings.ts';

/** What a user's vector is solved from, beside their ratings. */
export interface UserEquations {
  tables: StoredFactors;
  ridge: Ridge;
  /** Makes the problem implicit: the confidence, less 1, of each of a user's values. */
  weigh?(user: number | History, rated: UserRow): Float32Array;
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
export async function foldIn(equations: UserEquations, history: History): Promise<Embedding> {
  const { items, values } = history;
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
      weigh?.(history, history) ?? values,
    );
    const { users: solved } = await tables.withUsers(scope, [
      { factors: new Float32Array(factors), bias: 0 },
    ]);
    const mean = tables.biases ? tables.mean : 0;
    await backend.solveRows({ ...exactSettings(ridge), matrix, factors, fixed, solved, gram, mean });
    const bias = solved.biases ? (await backend.read(solved.biases))[0]! : 0;
    return { factors: await backend.read(solved.factors), bias };
  });
}
