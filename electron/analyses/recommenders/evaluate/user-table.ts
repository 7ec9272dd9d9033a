// The export of each test user's own figures.
import { InputError } from '../../../common/errors.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { Column, Row, StreamedTable } from '../../../common/table.ts';
import type { Session } from '../../analysis.ts';
import { splitIds } from '../split/ids.ts';
import { testDatasetOf } from '../split/split.ts';
import { metricsIn, readFigures, type UserFigures } from './user-figures.ts';

const ROWS_AT_ONCE = 1 << 13;

/** A rating model's list metrics follow its errors, and are empty for a user whose list was not measured. */
export function userTable(session: Session, run: RunRecord): StreamedTable {
  const { arrays } = session.openRun(run.id);
  const [test, lists] = [readFigures(arrays, 'test'), readFigures(arrays, 'lists')];
  if (!test) throw new InputError(`${run.name} kept no figures for each user. Run it again to get them.`);
  const { dataset } = session;
  const hasStrangers = test.users.at(-1)! >= dataset.ids('users').length;
  const ids = splitIds('users', dataset, hasStrangers ? testDatasetOf(session, run.parameters) : undefined);
  const trained = arrays.open('user-counts', 'int32').read();
  const listed = new Map(Array.from(lists?.users ?? [], (user, at) => [user, at]));
  const cellsOf = (figures: UserFigures | undefined, at = -1): Row =>
    Object.values(figures?.values ?? {}).map((values) => values[at] ?? null);

  function* batches({ users, rows }: UserFigures): Generator<Row[]> {
    for (let start = 0; start < users.length; start += ROWS_AT_ONCE)
      yield Array.from(users.subarray(start, start + ROWS_AT_ONCE), (user, at) => [
        ids[user]!,
        trained[user] ?? 0,
        rows[start + at]!,
        ...cellsOf(test, start + at),
        ...cellsOf(lists, listed.get(user)),
      ]);
  }

  const metrics = [test, lists].flatMap((figures) => (figures ? metricsIn(figures) : []));
  const columns: Column[] = [
    { name: 'user', type: 'text' },
    { name: 'trainRows', type: 'integer' },
    { name: 'testRows', type: 'integer' },
    ...metrics.map((name): Column => ({ name, type: 'float32' })),
  ];
  return { columns, batches: batches(test), rowCount: test.users.length };
}
