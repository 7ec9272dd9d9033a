// Whether two runs were tested on the same rows. Their parameters may show it. Otherwise the rows themselves are summed
// by their ids, so that an exported split that was imported again is still the same.
import { randomWord } from '../../../common/random-word.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { Session } from '../../analysis.ts';
import { entryPages } from '../evaluate/entries.ts';
import { splitIds } from '../split/ids.ts';
import { testDatasetOf } from '../split/split.ts';
import type { SplitChoice } from '../split/views.ts';

/** Runs with equal keys have the same test rows. */
export function testKey({ datasetId, parameters }: RunRecord): string {
  const { testDataset, split, testFraction, folds, fold, seed, merge, includeSeen } = parameters;
  const cut = testDataset ?? [split, split === 'folds' ? [folds, fold] : testFraction, seed];
  return JSON.stringify([datasetId, cut, merge, !!includeSeen]);
}

function wordsOf(ids: string[]): Uint32Array {
  return Uint32Array.from(ids, (id) => {
    let word = id.length;
    for (let at = 0; at < id.length; at++) word = randomWord(word, id.charCodeAt(at));
    return word;
  });
}

export function idsOf(session: Session, run: RunRecord, domain: 'users' | 'items'): string[] {
  return splitIds(domain, session.openDataset(run.datasetId), testDatasetOf(session, run.parameters));
}

/** It repeats the split. A ranking's values are left out, since only which pairs are held out counts there. */
export function testChecksum(session: Session, run: RunRecord): number {
  const choice = run.parameters as SplitChoice;
  const { test } = session.views.split(
    session.openDataset(run.datasetId),
    choice,
    testDatasetOf(session, choice),
  );
  const [users, items] = [wordsOf(idsOf(session, run, 'users')), wordsOf(idsOf(session, run, 'items'))];
  let sum = 0;
  for (const { start, rows, columns } of entryPages(test!)) {
    session.cancel.throwIfCancelled();
    const ratings =
      choice.top === undefined && new Uint32Array(test!.values!.read(start, rows.length).buffer);
    for (let at = 0; at < rows.length; at++) {
      const pair = randomWord(users[rows[at]!]!, items[columns[at]!]!);
      sum = (sum + (ratings ? randomWord(pair, ratings[at]!) : pair)) % 2 ** 52;
    }
  }
  return sum;
}
