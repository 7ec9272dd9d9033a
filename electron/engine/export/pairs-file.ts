import { directoryOf } from '../../analyses/recommenders/questions/directory.ts';
import { pairScorer } from '../../analyses/recommenders/questions/pairs.ts';
import type { TrainedModel } from '../../analyses/recommenders/questions/trained-model.ts';
import { InputError } from '../../common/errors.ts';
import { describeReading } from '../../common/import/reading.ts';
import { reportNotices } from '../../common/import/report.ts';
import { silentMonitor } from '../../common/progress.ts';
import type { PairScores, ScoredPair } from '../../analyses/recommenders/questions/answers.ts';
import type { PairsFile } from '../../common/import/pairs.ts';
import type { Column, Row } from '../../common/table.ts';
import { writeTable, type TableOptions } from './write-table.ts';
import { planTable, tableReading } from '../import/open-table.ts';
import { formatOf } from '../import/registry.ts';
import { openSource } from '../import/source/source.ts';
import { dataRows } from '../import/tables/data-rows.ts';
import { requireSettled } from '../import/tables/roles.ts';

export interface PairsRequest {
  source: PairsFile;
  /** How many of the scored pairs to return. */
  keep: number;
  /** Where to write them all. */
  out?: TableOptions & { file: string };
}

/** Reads, scores and writes a batch at a time, so the file may be of any length. */
export async function scorePairsFile(
  model: TrainedModel,
  { source: { file, options }, keep, out }: PairsRequest,
): Promise<PairScores> {
  const { session } = model;
  const source = await openSource(file, options, session);
  const format = await formatOf(source, options);
  if (!('open' in format))
    throw new InputError(`${source.name} is a graph (${format.title}), not a table of users and items.`);
  const reading = { ...options, kind: 'ratings', value: null, time: null } as const;
  const planned = await planTable(source, format, reading);
  const { table, layout, roles } = planned;
  requireSettled(roles);
  source.report.readAs(describeReading({ kind: 'ratings', format: format.title, ...tableReading(planned) }));
  const score = await pairScorer(model);
  const answer: PairScores = { pairs: [], rows: 0, coldRows: 0, notices: [] };

  const columns: (Column & { key: keyof ScoredPair })[] = [
    { name: 'user', key: 'user', type: 'text' },
    { name: 'item', key: 'item', type: 'text' },
    { name: 'score', key: 'score', type: 'float32' },
    { name: 'cold', key: 'cold', type: 'text' },
  ];
  for (const side of ['user', 'item'] as const) {
    if ((await directoryOf(session, `${side}s`)).hasNames)
      columns.push({ name: `${side}_name`, key: `${side}Name`, type: 'text' });
  }

  const has = (side: 'users' | 'items', id: string): boolean => session.dataset.ids(side).codeOf(id) >= 0;
  let hasKnownPair = false;

  async function* batches(): AsyncGenerator<Row[]> {
    const rules = { ids: [roles.from, roles.to], skipShortRows: false };
    for await (const selection of dataRows(table, layout, rules, source.report)) {
      const textsOf = (column: number): string[] =>
        Array.from(selection.rows, (_, at) => selection.text(at, column));
      const pairs = await score({ users: textsOf(roles.from), items: textsOf(roles.to) });
      for (const pair of pairs) {
        if (answer.rows++ < keep) answer.pairs.push(pair);
        if (pair.cold) answer.coldRows++;
        hasKnownPair ||= has('users', pair.user) && has('items', pair.item);
      }
      yield out ? pairs.map((pair) => columns.map(({ key }) => pair[key])) : [];
    }
    if (answer.rows === 0) throw new InputError(`${source.name} has no row with both a user and an item.`);
  }

  // The reader reports the progress, since only it can tell how much is left.
  const quiet = silentMonitor(session.cancel);
  const scored = batches();
  if (out) answer.notices = (await writeTable(out.file, { columns, batches: scored }, quiet, out)).notices;
  else while (!(await scored.next()).done) session.cancel.throwIfCancelled();

  if (!hasKnownPair)
    source.report.warn(
      'the model knows both sides of no pair. Check which column is the user and which the item; ids are compared exactly as typed.',
    );
  return { ...answer, notices: [...reportNotices(source.report.report), ...answer.notices] };
}
