import { isDeepStrictEqual } from 'node:util';
import type { DatasetRecord } from '../../common/dataset.ts';
import { InputError } from '../../common/errors.ts';
import type { ProjectContents } from '../../common/project/manifest.ts';
import { isActive, type RunRecord } from '../../common/run.ts';

export const noContents: ProjectContents = { datasets: [], runs: [] };

/** The saved file that an open project came from, or was last saved as. */
export interface Origin {
  file: string;
  /** Both are null for a file that did not exist yet. */
  id: string | null;
  revision: string | null;
  /** What the system said of the file then, which changes when any program writes to it. */
  stamp?: string;
  contents: ProjectContents;
}

/** The contents as another process will find them: nothing is running there. */
export function atRest(contents: ProjectContents): ProjectContents {
  const runs = contents.runs.map((run): RunRecord =>
    isActive(run) ? { ...run, status: 'interrupted' } : run,
  );
  return { ...contents, runs };
}

/** Whether two records would be saved alike. */
export function sameRecord(one: object, other: object): boolean {
  const saved = (record: object): unknown => JSON.parse(JSON.stringify(record));
  return one === other || isDeepStrictEqual(saved(one), saved(other));
}

/** Whether two versions of a record have the same arrays, whatever has been edited in them. */
export function sameArrays(one: DatasetRecord | RunRecord, other: DatasetRecord | RunRecord): boolean {
  const essence = (record: DatasetRecord | RunRecord): object =>
    'analysis' in record
      ? { ...record, name: '', note: '' }
      : record.attributes.map(({ owner, name, type, file }, at) => [owner, name, type, file ?? at]);
  return sameRecord(essence(one), essence(other));
}

export function sameContents(one: ProjectContents, other: ProjectContents): boolean {
  const same = (left: object[], right: object[]): boolean =>
    left.length === right.length && left.every((record, at) => sameRecord(record, right[at]!));
  return same(one.datasets, other.datasets) && same(one.runs, other.runs);
}

/** `name`, or the first of "name (2)", "name (3)" and so on that is free. */
export function freeName(name: string, records: readonly { name: string }[]): string {
  const taken = new Set(records.map((record) => record.name));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = `${name} (${number})`;
  return free;
}

/** The record whose files are in a folder such as "runs/ID". */
export function recordOfFolder(
  { datasets, runs }: ProjectContents,
  recordFolder: string,
): DatasetRecord | RunRecord | undefined {
  const [kind, wanted] = recordFolder.split('/');
  return (kind === 'datasets' ? datasets : runs).find(({ id }) => id === wanted);
}

export function datasetIn({ datasets }: ProjectContents, id: string): DatasetRecord {
  const dataset = datasets.find((record) => record.id === id);
  if (!dataset) throw new InputError('That dataset is no longer in the project.');
  return dataset;
}

export function runIn({ runs }: ProjectContents, id: string): RunRecord {
  const run = runs.find((record) => record.id === id);
  if (!run) throw new InputError('That run is no longer in the project.');
  return run;
}
