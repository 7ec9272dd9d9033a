// The parts of a recommender's split, as the rows that were given, so that another program can train and be tested on them.
import type { Session } from '../../analyses/analysis.ts';
import { taskOf } from '../../analyses/recommenders/recommenders.ts';
import { testDatasetOf } from '../../analyses/recommenders/split/split.ts';
import type { SplitChoice, SplitPart } from '../../analyses/recommenders/split/views.ts';
import type { ComputedTable } from '../../analyses/spec.ts';
import type { DatasetRecord } from '../../common/dataset.ts';
import type { RunRecord } from '../../common/run.ts';
import type { StreamedTable } from '../../common/table.ts';
import { rowsTable } from './dataset-tables.ts';

const titles: Record<SplitPart, string> = { train: 'Training', validation: 'Validation', test: 'Test' };

function partTable(session: Session, choice: SplitChoice, part: SplitPart): StreamedTable {
  const { dataset, views } = session;
  const given = part === 'test' && testDatasetOf(session, choice);
  return given ? rowsTable(given) : rowsTable(dataset, views.rowsOfPart(dataset, choice, part));
}

export function splitTables(run: RunRecord, { location, rows }: DatasetRecord): ComputedTable[] {
  const { result, parameters } = run;
  const counts = { train: result?.trainRows, validation: result?.validationRows, test: result?.testRows };
  if (!taskOf(run) || location || !(counts.test || counts.validation)) return [];
  return (Object.keys(titles) as SplitPart[])
    .filter((part) => counts[part])
    .map((part) => ({
      name: `${part}-rows`,
      title: `${titles[part]} rows of its split`,
      mostRows: part === 'train' ? rows : Number(counts[part]),
      compute: async (session) => partTable(session, parameters as SplitChoice, part),
    }));
}
