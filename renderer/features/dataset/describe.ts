import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import type { DatasetFilter } from '../../../electron/common/datasets/filter.ts';
import { formatTime, type DatasetProfile } from '../../../electron/common/datasets/profile.ts';
import type { TableOwner } from '../../../electron/common/datasets/table-columns.ts';
import { nounsOf, plural } from '../../../electron/common/datasets/words.ts';
import { capitalised, formatBytes, formatCount } from '../../../electron/common/format.ts';
import { isRoutine, type Finding, type ImportReport } from '../../../electron/common/import/report.ts';
import type { Fact } from '../../components/FactList.vue';

/** Rows of the main file. Blank lines and comments are not rows, and self-loops have a count of their own. */
export function rowsWith(outcome: Finding['outcome'], { report, origin }: DatasetRecord): number {
  const findings: ImportReport['findings'] = report?.findings ?? [];
  return findings
    .filter(
      (finding) =>
        finding.outcome === outcome &&
        !isRoutine(finding) &&
        finding.reason !== 'self-loop' &&
        origin?.type === 'file' &&
        finding.file === origin.file,
    )
    .reduce((sum, { count }) => sum + count, 0);
}

function describeFilter(filter: DatasetFilter, dataset: DatasetRecord): string {
  const range = (name: string, least?: string | number, most?: string | number): string | false =>
    (least ?? most) !== undefined &&
    [name, least !== undefined && `from ${least}`, most !== undefined && `up to ${most}`]
      .filter(Boolean)
      .join(' ');
  const time = (seconds?: number): string | undefined =>
    seconds === undefined ? undefined : formatTime(seconds, dataset);
  const { user, item, ofUser, ofItem } = nounsOf(dataset);
  const parts = [
    ...(filter.where ?? []),
    range('values', filter.minValue, filter.maxValue),
    range('times', time(filter.minTime), time(filter.maxTime)),
    filter.minUserRatings && `${user}s with ${filter.minUserRatings} or more ${ofUser}s`,
    filter.minItemRatings && `${item}s with ${filter.minItemRatings} or more ${ofItem}s`,
    filter.minDegree && `vertices with ${filter.minDegree} or more neighbours`,
  ];
  return parts.filter(Boolean).join('; ');
}

export function tableNouns(dataset: DatasetRecord, of: TableOwner): Record<'title' | 'one' | 'many', string> {
  const { row, user, item } = nounsOf(dataset);
  const many =
    of === 'vertices'
      ? of
      : plural({ users: user, items: item, rows: dataset.kind === 'graph' ? 'edge' : row }[of]);
  return { title: capitalised(many), one: of === 'vertices' ? 'vertex' : many.slice(0, -1), many };
}

export function describeTimes(
  { first, last }: NonNullable<DatasetProfile['times']>,
  dataset: DatasetRecord,
): string {
  return [first, last].map((time) => formatTime(time, dataset).split(' ')[0]).join(' to ');
}

export function datasetFacts(dataset: DatasetRecord, times: DatasetProfile['times']): Fact[] {
  const { origin, kind, rows, attributes, labelAttribute } = dataset;
  const owners = Map.groupBy(attributes, ({ owner }) =>
    owner === 'rows' && kind === 'graph' ? 'edges' : owner,
  );
  const listed = (names: string[]): string =>
    names.length > 12 ? `${names.slice(0, 12).join(', ')} and ${names.length - 12} more` : names.join(', ');
  const facts: (Fact | false)[] = [
    origin?.type === 'file' && ['File', `${origin.file} (${formatBytes(origin.bytes)})`],
    origin?.type === 'file' && ['Format', origin.format],
    origin?.type === 'filter' && [
      'Filtered from',
      `${origin.parentName} (${formatCount(origin.parentRows)} rows)`,
    ],
    origin?.type === 'filter' && ['Keeps', describeFilter(origin.filter, dataset)],
    origin?.type === 'derived' && ['Made from', origin.parentName],
    origin?.type === 'derived' && ['Holds', origin.how],
    ['Rows as given', formatCount(rows)],
    !!times && [dataset.plainTimes ? 'Times' : 'Days (UTC)', describeTimes(times, dataset)],
    labelAttribute !== undefined && ['Vertex label', labelAttribute],
    ...[...owners].map(([owner, owned]): Fact => [
      `Attributes of ${owner}`,
      listed(owned.map(({ name }) => name)),
    ]),
  ];
  return facts.filter((fact) => fact !== false);
}
