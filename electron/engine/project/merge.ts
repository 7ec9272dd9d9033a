// Joins two sets of changes to one project. Arrays never change and ids never clash, so nothing need be lost.
import type { DatasetRecord } from '../../common/dataset.ts';
import type { ProjectContents } from '../../common/project/manifest.ts';
import { canResume, type RunRecord } from '../../common/run.ts';
import { freeName, sameArrays, sameRecord } from './contents.ts';

/** `base` is absent when a save was killed just after it had replaced the file: both sides then have the new record. */
type Merge<R> = (base: R | undefined, ours: R, theirs: R) => R;

function isPlain(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Field by field. Where both sides changed one, ours stands. */
function mergeFields<T>(base: T | undefined, ours: T, theirs: T): T {
  if (sameRecord([base], [theirs])) return ours;
  if (sameRecord([base], [ours])) return theirs;
  if (!isPlain(ours) || !isPlain(theirs)) return ours;
  const common: Record<string, unknown> = isPlain(base) ? base : {};
  const keys = Object.keys({ ...theirs, ...ours });
  return Object.fromEntries(keys.map((key) => [key, mergeFields(common[key], ours[key], theirs[key])])) as T;
}

const mergeDataset: Merge<DatasetRecord> = (base, ours, theirs) => {
  if (!base || sameRecord(base, theirs)) return ours;
  // Each side numbers the files of new attributes for itself, so only one side's set of attributes can be kept.
  const [weChanged, theyChanged] = [!sameArrays(base, ours), !sameArrays(base, theirs)];
  if (weChanged && theyChanged) return { ...ours, name: mergeFields(base.name, ours.name, theirs.name) };
  const attributes = (theyChanged ? theirs : ours).attributes.map((attribute) => {
    const [common, own, other] = [base, ours, theirs].map((side) =>
      side.attributes.find(({ owner, name }) => owner === attribute.owner && name === attribute.name),
    );
    return mergeFields(common, own ?? attribute, other ?? attribute);
  });
  return { ...mergeFields(base, ours, theirs), attributes };
};

function mergeNotes(base: string, ours: string, theirs: string): string {
  if (ours === base) return theirs;
  return theirs === base || theirs === ours ? ours : [theirs, ours].filter(Boolean).join('\n\n');
}

const mergeRun: Merge<RunRecord> = (known, ours, theirs) => {
  const base = known ?? { ...theirs, note: '' };
  const theyFinishedIt = canResume(ours) && theirs.status === 'done';
  if (sameRecord(base, theirs) && !theyFinishedIt) return ours;
  // An outcome goes with its arrays, so it is taken whole from one side.
  const outcome = sameArrays(base, ours) || theyFinishedIt ? theirs : ours;
  const name = mergeFields(base.name, ours.name, theirs.name);
  return { ...outcome, name, note: mergeNotes(base.note, ours.note, theirs.note) };
};

/** A deletion stands unless the other side changed the record, or it is `needed`. */
function mergeRecords<R extends DatasetRecord | RunRecord>(
  merge: Merge<R>,
  base: R[],
  ours: R[],
  theirs: R[],
  needed = new Set<string>(),
): R[] {
  const [inBase, inOurs, inTheirs] = [base, ours, theirs].map(
    (records) => new Map(records.map((record) => [record.id, record])),
  ) as [Map<string, R>, Map<string, R>, Map<string, R>];
  const survives = (record: R): boolean =>
    needed.has(record.id) || !inBase.has(record.id) || !sameRecord(inBase.get(record.id)!, record);

  const merged: R[] = [];
  for (const record of theirs) {
    const own = inOurs.get(record.id);
    if (own) merged.push(merge(inBase.get(record.id), own, record));
    else if (survives(record)) merged.push(record);
  }
  for (const record of ours) {
    if (!inTheirs.has(record.id) && survives(record))
      merged.push({ ...record, name: freeName(record.name, merged) });
  }
  return merged;
}

export function mergeContents(
  base: ProjectContents,
  ours: ProjectContents,
  theirs: ProjectContents,
): ProjectContents {
  const runs = mergeRecords(mergeRun, base.runs, ours.runs, theirs.runs);
  const needed = new Set(runs.map(({ datasetId }) => datasetId));
  return {
    ...theirs,
    ...ours,
    datasets: mergeRecords(mergeDataset, base.datasets, ours.datasets, theirs.datasets, needed),
    runs,
  };
}

/** Drops a dataset, and points all that refers to it at another that holds the same. */
export function withDatasetReplaced(
  contents: ProjectContents,
  dropped: string,
  kept: string,
): ProjectContents {
  const moved = <T>(value: T): T | string => (value === dropped ? kept : value);
  return {
    ...contents,
    datasets: contents.datasets.filter(({ id }) => id !== dropped),
    runs: contents.runs.map((run) => ({
      ...run,
      datasetId: moved(run.datasetId),
      parameters: Object.fromEntries(
        Object.entries(run.parameters).map(([key, value]) => [key, moved(value)]),
      ),
    })),
  };
}
