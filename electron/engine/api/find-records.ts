// Finds a record by what a user calls it, in the open project or in the one beside it.
import type { DatasetRecord } from '../../common/dataset.ts';
import { InputError } from '../../common/errors.ts';
import type { RunRecord } from '../../common/run.ts';
import { moveRecordFolder, syncSealed } from '../project/working/seals.ts';
import type { Engine } from './engine.ts';

type Named = { id: string; name: string };

export function listNames(records: readonly Named[]): string {
  return records.map(({ name }) => `"${name}"`).join(', ') || 'none';
}

/** By name, else by id, else by a name in another case. */
function recordNamed<R extends Named>(all: R[], what: string, name: string): R {
  const records = all.filter(({ id }, at) => all.findIndex((other) => other.id === id) === at);
  const alike = records.filter((record) => record.name.toLowerCase() === name.toLowerCase());
  const found =
    records.find((record) => record.name === name || record.id === name) ??
    (alike.length === 1 ? alike[0] : undefined);
  if (found) return found;
  throw new InputError(`The project has no ${what} called "${name}". It has: ${listNames(records)}.`);
}

function bringFolder({ project, beside }: Engine, recordFolder: string): void {
  moveRecordFolder(beside!.folder, project.folder, recordFolder);
  // The open project has no saved copy of it. A sync that fails shows when the save checks the files.
  syncSealed(project.folder, recordFolder).catch(() => undefined);
}

export function findDataset(engine: Engine, name: string): DatasetRecord {
  const { project, beside } = engine;
  const dataset = recordNamed(
    [...(beside?.contents.datasets ?? []), ...project.contents.datasets],
    'dataset',
    name,
  );
  const own = project.contents.datasets.find(({ id }) => id === dataset.id);
  if (own) return own;
  bringFolder(engine, `datasets/${dataset.id}`);
  return project.addDataset(dataset);
}

export function findRun(engine: Engine, name: string): RunRecord {
  const { project, beside } = engine;
  const run = recordNamed([...(beside?.contents.runs ?? []), ...project.contents.runs], 'run', name);
  if (project.contents.runs.some(({ id }) => id === run.id)) return run;
  findDataset(engine, run.datasetId);
  bringFolder(engine, `runs/${run.id}`);
  project.addRun(run);
  return run;
}
