// Which rows a search validates on. They should resemble the test rows, of which only the number and the times are read.
import { CHUNK_LENGTH } from '../../../common/arrays.ts';
import type { Dataset } from '../../../common/dataset.ts';
import type { Session } from '../../analysis.ts';
import type { SplitChoice } from '../split/views.ts';
import type { RecommenderTask } from '../traits.ts';

/** With this share of its rows later than the training rows, a test is of the future. */
const MOSTLY = 0.9;
/** A list's hits are rare, so it takes more rows to tell two models of lists apart. Past `ample`, random rows add little. */
const SHARES = {
  rating: { least: 0.05, most: 0.1, ample: 250_000 },
  ranking: { least: 0.1, most: 0.2, ample: 1_000_000 },
};

function visitTimes({ from, time }: Dataset, visit: (user: number, time: number) => void): void {
  for (let start = 0; start < from.length; start += CHUNK_LENGTH) {
    const count = Math.min(CHUNK_LENGTH, from.length - start);
    const [users, times] = [from.read(start, count), time!.read(start, count)];
    for (let at = 0; at < count; at++) if (!Number.isNaN(times[at])) visit(users[at]!, times[at]!);
  }
}

/** Whether a test file's rows are later than all the training rows, later than their own users', or among them. */
export function likeTest(training: Dataset, test: Dataset): 'time' | 'last' | 'random' {
  if (!test.time) return 'time';
  const ours = training.ids('users');
  const lastOf = new Float64Array(ours.length).fill(-Infinity);
  visitTimes(training, (user, time) => (lastOf[user] = Math.max(lastOf[user]!, time)));
  const end = lastOf.reduce((latest, time) => Math.max(latest, time));
  const codes = Int32Array.from(test.ids('users').slice(), (id) => ours.codeOf(id));
  const rows = { all: 0, afterAll: 0, ofKnown: 0, afterOwn: 0 };
  visitTimes(test, (user, time) => {
    rows.all++;
    if (time >= end) rows.afterAll++;
    if (codes[user]! < 0) return;
    rows.ofKnown++;
    if (time >= lastOf[codes[user]!]!) rows.afterOwn++;
  });
  if (rows.afterAll >= MOSTLY * rows.all) return 'time';
  return rows.afterOwn > MOSTLY * rows.ofKnown ? 'last' : 'random';
}

/** The choice with its validation rows, and about how many test rows there are. */
export function withValidation(
  session: Session,
  task: RecommenderTask,
  choice: SplitChoice,
): { choice: SplitChoice; testRows: number } {
  const { dataset } = session;
  const { rows, summary } = dataset.record;
  const test =
    choice.testDataset && session.has(choice.testDataset) && session.openDataset(choice.testDataset);
  const split = test && choice.split === 'time' ? likeTest(dataset, test) : choice.split;
  const cut = { folds: rows / choice.folds, last: 'users' in summary ? summary.users : 0 };
  const testRows = test ? test.record.rows : (cut[split as 'folds'] ?? rows * choice.testFraction);
  const known = test ? rows : rows - testRows;
  const { least, most, ample } = SHARES[task];
  const share = Math.min(Math.max(testRows / known, least), most, split === 'time' ? 1 : ample / known);
  const validationFraction = choice.validationFraction || Number(share.toPrecision(2));
  return { choice: { ...choice, split, validationFraction }, testRows };
}
