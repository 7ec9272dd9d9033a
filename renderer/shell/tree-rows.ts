// The sidebar's rows. A sweep or a search is one row that opens out, and a run is told from its fellows by what differs.
import {
  differingFields,
  isRepeatField,
  rankRuns,
  spreadOf,
} from '../../electron/analyses/experiments/comparison.ts';
import { leaderboardOf } from '../../electron/analyses/recommenders/best/results.ts';
import { BEST } from '../../electron/analyses/recommenders/best/spec.ts';
import { latestOfSearch } from '../../electron/analyses/recommenders/best/suggestion.ts';
import { headlineOf, titleOf } from '../../electron/analyses/results.ts';
import { specOf } from '../../electron/analyses/specs.ts';
import type { DatasetRecord } from '../../electron/common/dataset.ts';
import { describeSize } from '../../electron/common/datasets/describe-size.ts';
import { formatCount, formatDecimal, formatQuantity, phrase } from '../../electron/common/format.ts';
import type { Field } from '../../electron/common/parameters/fields.ts';
import { isActive, type RunRecord, type RunStatus } from '../../electron/common/run.ts';
import { briefly } from '../describe-run.ts';

export interface TreeRow {
  key: string;
  kind: 'dataset' | 'sweep' | 'run' | 'entrant';
  /** What its menu acts on. A sweep has none, and nor has a model that a search tried. */
  record?: DatasetRecord | RunRecord;
  datasetId: string;
  /** The key of the row that it lies under. */
  parent?: string;
  level: number;
  /** Undefined for a row with nothing under it. */
  isOpen?: boolean;
  status?: RunStatus;
  /** Only rows in sight are asked, since a dataset may have thousands. */
  texts(): { name: string; about: string; figure: string };
}

/** The sweep that a run belongs to, or whose winner it trains again. */
export function sweepOf(run: RunRecord, runNamed: (id: string) => RunRecord | undefined): RunRecord['sweep'] {
  return run.sweep ?? (run.retrains === undefined ? undefined : runNamed(run.retrains)?.sweep);
}

/** Says of each run how it differs from the others of its analysis, or nothing if it does not. */
function differences(
  runs: RunRecord[],
  counts: (field: Field) => boolean = () => true,
): (run: RunRecord) => string {
  const fields = new Map<string, Field[]>();
  return (run) => {
    const spec = specOf(run);
    if (!spec) return '';
    if (!fields.has(run.analysis))
      fields.set(
        run.analysis,
        differingFields(
          spec,
          runs.filter(({ analysis }) => analysis === run.analysis),
        ),
      );
    return briefly(spec, fields.get(run.analysis)!.filter(counts), run);
  };
}

function runRow(run: RunRecord, parent: string, words: () => [name: string, about: string]): TreeRow {
  const { id: key, datasetId, status } = run;
  const texts = (): ReturnType<TreeRow['texts']> => {
    const [name, about] = words();
    return { name, about, figure: headlineOf(run) };
  };
  return {
    key,
    kind: 'run',
    record: run,
    datasetId,
    parent,
    level: parent === datasetId ? 2 : 3,
    status,
    texts,
  };
}

function statusOf(runs: RunRecord[]): RunStatus {
  const order = ['running', 'queued', 'interrupted', 'done', 'failed', 'cancelled'] as const;
  return order.find((status) => runs.some((run) => run.status === status))!;
}

/** The winner comes first, and then the others from the best on validation down. */
function sweepRows(
  { id, name }: NonNullable<RunRecord['sweep']>,
  runs: RunRecord[],
  isOpen: boolean,
): TreeRow[] {
  const [tried, winners] = [runs.filter(({ sweep }) => sweep), runs.filter(({ sweep }) => !sweep)];
  const { datasetId } = runs[0]!;
  const spec = specOf(runs[0]!);
  const ranked = (): RunRecord[] => (spec && !runs.some(isActive) ? rankRuns(spec, tried) : tried);
  const texts = (): ReturnType<TreeRow['texts']> => {
    const left = tried.filter(isActive).length;
    const mean = spec && spreadOf(winners, spec.metrics.headline)?.mean;
    const done = left > 0 ? `${formatCount(tried.length - left)} of ` : '';
    return {
      name,
      about: `${spec?.label ?? runs[0]!.analysis}, ${done}${formatQuantity(tried.length, 'run')}`,
      figure:
        winners.length === 1
          ? headlineOf(winners[0]!)
          : mean === undefined
            ? ''
            : `mean ${formatDecimal(mean)}`,
    };
  };
  const own: TreeRow = {
    key: id,
    kind: 'sweep',
    datasetId,
    parent: datasetId,
    level: 2,
    isOpen,
    status: statusOf(runs),
    texts,
  };
  if (!isOpen) return [own];
  const [tuned, repeated] = [
    differences(tried, (field) => !isRepeatField(field)),
    differences(tried, isRepeatField),
  ];
  const wordsOf = (run: RunRecord, name: string): [string, string] =>
    name ? [name, phrase(run.name, repeated(run))] : [run.name, repeated(run) || titleOf(run)];
  return [
    own,
    ...winners.map((run) => runRow(run, id, () => wordsOf(run, 'Winner'))),
    ...ranked().map((run) => runRow(run, id, () => wordsOf(run, tuned(run)))),
  ];
}

/** A search opens out into its leaderboard, and then the runs that it went on from. */
function withEntrants(row: TreeRow, run: RunRecord, earlier: RunRecord[], isOpen: boolean): TreeRow[] {
  const entrants = run.analysis === BEST ? leaderboardOf(run) : [];
  if (entrants.length + earlier.length === 0) return [row];
  if (!isOpen) return [{ ...row, isOpen }];
  const rows = entrants.map(({ name, detail, figure }): TreeRow => ({
    key: `${run.id}-${name.replace(/\W/g, '-')}`,
    kind: 'entrant',
    datasetId: run.datasetId,
    parent: run.id,
    level: 3,
    texts: () => ({ name, about: detail, figure: `valid. ${formatDecimal(figure.mean)}` }),
  }));
  const stages = earlier.map((one) => runRow(one, run.id, () => [one.name, 'Before it went on']));
  return [{ ...row, isOpen }, ...rows, ...stages];
}

/** `runs` are the dataset's, oldest first. A dataset is open, and a sweep or a search is not, unless it is among the `turned`. */
export function treeRows(dataset: DatasetRecord, runs: RunRecord[], turned: ReadonlySet<string>): TreeRow[] {
  const { id, name } = dataset;
  const isOpen = runs.length > 0 ? !turned.has(id) : undefined;
  const texts = (): ReturnType<TreeRow['texts']> => ({
    name,
    about: describeSize(dataset),
    figure: isOpen === false ? formatCount(runs.length) : '',
  });
  const own: TreeRow = { key: id, kind: 'dataset', record: dataset, datasetId: id, level: 1, isOpen, texts };
  if (!isOpen) return [own];

  const byId = new Map(runs.map((run) => [run.id, run]));
  const latestOf = latestOfSearch(runs);
  const groups = [
    ...Map.groupBy(runs, (run) => (sweepOf(run, (other) => byId.get(other)) ?? latestOf(run)).id),
  ];
  const single = groups.flatMap(([key]) => byId.get(key) ?? []);
  const differs = differences(single);
  const alike = Map.groupBy(single, titleOf);
  // A title says what was asked, and is enough where no other run has the same.
  const aboutOf = (run: RunRecord): string =>
    (alike.get(titleOf(run))!.length > 1 && differs(run)) || titleOf(run);
  const rows = groups.reverse().flatMap(([key, members]) => {
    const run = byId.get(key);
    if (run)
      return withEntrants(
        runRow(run, id, () => [run.name, aboutOf(run)]),
        run,
        members.filter((member) => member !== run).reverse(),
        turned.has(key),
      );
    return sweepRows(members.find(({ sweep }) => sweep)!.sweep!, members, turned.has(key));
  });
  return [own, ...rows];
}
