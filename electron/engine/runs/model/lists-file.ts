// A file of lists is imported as any table is, with its rank or its score for the value, and is not kept.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { ListsFile } from '../../../analyses/recommenders/outside/lists-file.ts';
import type { Dataset } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import { formatQuantity } from '../../../common/format.ts';
import type { ImportOptions } from '../../../common/import/options.ts';
import { describeLines, isRoutine } from '../../../common/import/report.ts';
import type { Monitor } from '../../../common/progress.ts';
import { importFile } from '../../import/import-file.ts';
import { headerLine, planTable } from '../../import/open-table.ts';
import { formatOf } from '../../import/registry.ts';
import { openSource } from '../../import/source/source.ts';
import { nameRank, normalName } from '../../import/tables/column-names.ts';
import { ProjectReader } from '../../project/project-reader.ts';

const orderNames = {
  rank: /^(item|rec)?(rank|ranking|position|pos|place|order|rang|k)$/,
  score: /score$|^(prediction|predicted(rating)?|pred|rating|probability|relevance|est|value|weight)$/,
};
const READING = { kind: 'ratings', time: null, unrated: null, attributes: [] } satisfies ImportOptions;

/** What orders a list: a column of one of these kinds, an unnamed column of either, or the rows' own order. */
type Order = keyof typeof orderNames | 'unnamed' | 'rows';

async function planOf(file: string, monitor: Monitor): Promise<{ order: Order; options: ImportOptions }> {
  const source = await openSource(file, {}, monitor);
  const format = await formatOf(source, {});
  if (!('open' in format))
    throw new InputError(
      `${source.name} is a graph (${format.title}), not a table of users, items and ranks.`,
    );
  const planned = await planTable(source, format, { ...READING, value: null });
  const { names } = planned.layout;
  if (planned.unfolded)
    return { order: planned.unfolded.from === 'lists' ? 'rows' : 'unnamed', options: READING };
  if (names.length === 2) return { order: 'rows', options: READING };
  if (!planned.table.names && !headerLine(planned))
    return { order: 'unnamed', options: { ...READING, user: 1, item: 2, value: 3 } };
  for (const order of ['rank', 'score'] as const) {
    const column = names.findIndex((name) => orderNames[order].test(normalName(name)));
    if (column >= 0) return { order, options: { ...READING, value: column + 1 } };
  }
  const others = names.filter((name) => nameRank(name, 'user') < 0 && nameRank(name, 'item') < 0);
  throw new InputError(
    `${source.name} has no column called rank or score, so its lists have no order. Rename the one that holds it: ${others.map((name) => `"${name}"`).join(', ')}.`,
  );
}

function listsOf(dataset: Dataset, name: string, given: Order): ListsFile {
  const values = new Float64Array(given === 'rows' ? [] : (dataset.givenValue?.read() ?? []));
  const looksRanked = (): boolean => values.every(Number.isInteger) && values.some((value) => value === 1);
  const order = values.length === 0 ? 'rows' : given !== 'unnamed' ? given : looksRanked() ? 'rank' : 'score';
  const { warnings = [], findings = [] } = dataset.record.report ?? {};
  const skipped = findings
    .filter((finding) => finding.outcome === 'skipped' && !isRoutine(finding))
    .map(
      (one) =>
        `${formatQuantity(one.count, 'row')} of ${name} could not be read (line ${describeLines(one, 5)}): ${one.message.replace('rating', order)}.`,
    );
  const guessed =
    order === given && order !== 'rows'
      ? []
      : [
          `The lists are ordered by ${order === 'rows' ? 'their place in the file' : `the number after each item, taken as a ${order}`}.`,
        ];
  return {
    name,
    userIds: dataset.ids('users').slice(),
    itemIds: dataset.ids('items').slice(),
    users: dataset.from.read(),
    items: dataset.to.read(),
    merits:
      order === 'rows'
        ? new Float64Array(dataset.record.rows).map((_, row) => -row)
        : values.map((value) => (order === 'rank' ? -value : value)),
    notices: [...guessed, ...skipped, ...warnings],
  };
}

export async function readListsFile(
  file: string,
  threads: number | undefined,
  monitor: Monitor,
): Promise<ListsFile> {
  const { order, options } = await planOf(file, monitor);
  const folder = mkdtempSync(path.join(tmpdir(), 'weft-lists-'));
  let reader: ProjectReader | undefined;
  try {
    const record = await importFile({ file, options, threads, workingFolder: folder }, monitor);
    reader = new ProjectReader({ folder, datasets: [record], runs: [] });
    return listsOf(reader.dataset(record.id), path.basename(file), order);
  } finally {
    reader?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
