import type { DatasetRecord } from '../../common/dataset.ts';
import { datasetFilterSchema, type DatasetFilter } from '../../common/datasets/filter.ts';
import { InputError } from '../../common/errors.ts';
import type { Monitor } from '../../common/progress.ts';
import { withHost } from '../devices/native/host.ts';
import { writeNewDataset } from '../project/storage/new-dataset.ts';
import { copySubset, describeSubset } from './copy-subset.ts';
import { keepActive, rowsPassing } from './select-rows.ts';
import { withDataset, type DatasetRequest } from './with-dataset.ts';

type FilterRequest = DatasetRequest & { filter: DatasetFilter; name?: string };

function check(filter: DatasetFilter, { name, kind, hasValue, hasTime }: DatasetRecord): void {
  const issue = datasetFilterSchema.safeParse(filter).error?.issues[0];
  const gives = (...keys: (keyof DatasetFilter)[]): boolean => keys.some((key) => filter[key] !== undefined);
  const problems: [boolean, string][] = [
    [issue !== undefined, `The filter's ${String(issue?.path[0])} is not valid. ${issue?.message}`],
    [
      Object.values(filter)
        .flat()
        .every((bound) => bound === undefined),
      'The filter has no condition',
    ],
    [
      kind === 'graph' && gives('minUserRatings', 'minItemRatings'),
      `${name} is a graph, so filter it by least degree`,
    ],
    [
      kind === 'ratings' && gives('minDegree'),
      `${name} holds ratings, so filter it by the least ratings of a user or an item`,
    ],
    [!hasValue && gives('minValue', 'maxValue'), `${name} has no values to filter by`],
    [!hasTime && gives('minTime', 'maxTime'), `${name} has no times to filter by`],
    [(filter.minValue ?? -Infinity) > (filter.maxValue ?? Infinity), 'The least value is above the greatest'],
    [
      (filter.minTime ?? -Infinity) > (filter.maxTime ?? Infinity),
      'The range of times ends before it begins',
    ],
  ];
  const problem = problems.find(([applies]) => applies);
  if (problem) throw new InputError(`${problem[1]}.`);
}

/** Writes a derived dataset for the caller to add to the project. It stands on its own, so its parent can be deleted. */
export function filterDataset(request: FilterRequest, monitor: Monitor): Promise<DatasetRecord> {
  const [{ filter, project }, { cancel }] = [request, monitor];
  return writeNewDataset(project.folder, (folder, id) =>
    withDataset(request, (dataset) => {
      const { name, rows } = dataset.record;
      check(filter, dataset.record);
      withHost(cancel, (host, scope) => {
        monitor.report({ stage: 'Choosing the rows', fraction: 0 });
        const kept = rowsPassing(dataset, filter, { host, scope, cancel });
        if (filter.minUserRatings ?? filter.minItemRatings ?? filter.minDegree)
          keepActive(dataset, filter, kept, { host, scope, cancel });
        monitor.report({ stage: 'Copying the rows', fraction: 0.5 });
        copySubset(dataset, kept, folder, cancel);
      });
      monitor.report({ stage: 'Looking for repeats', fraction: 0.75 });
      const record = describeSubset(
        dataset,
        folder,
        { id, name: request.name ?? `${name} (filtered)` },
        cancel,
      );
      if (record.rows === 0) throw new InputError(`No row of ${name} passes the filter. Loosen it.`);
      return { ...record, origin: { type: 'filter', parentName: name, parentRows: rows, filter } };
    }),
  );
}
