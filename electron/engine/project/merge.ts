// Joins two sets of changes to one project. Arrays never change and ids never clash, so nothing need be lost.
import type { ProjectContents } from '../../common/project/manifest.ts';
import { freeName, sameRecord } from './contents.ts';

interface Named {
  id: string;
  name: string;
  note?: string;
  status?: string;
}

function mergeNotes(base: string, ours: string, theirs: string): string {
  if (ours === base) return theirs;
  return theirs === base || theirs === ours ? ours : [theirs, ours].filter(Boolean).join('\n\n');
}

function mergeRecord<R extends Named>(base: R, ours: R, theirs: R): R {
  if (sameRecord(base, theirs)) return ours;
  // An outcome goes with its arrays, so it is taken whole from one side.
  const weLeftIt = sameRecord(base, { ...ours, name: base.name, note: base.note });
  const stopped = ours.status !== 'done' && ours.status !== 'running' && ours.status !== 'queued';
  const outcome = weLeftIt || (stopped && theirs.status === 'done') ? theirs : ours;
  const merged = { ...outcome, name: ours.name === base.name ? theirs.name : ours.name };
  if (ours.note === undefined) return merged;
  return { ...merged, note: mergeNotes(base.note ?? '', ours.note, theirs.note ?? '') };
}

/** A deletion stands unless the other side changed the record, or it is `needed`. */
function mergeRecords<R extends Named>(base: R[], ours: R[], theirs: R[], needed = new Set<string>()): R[] {
  const [inBase, inOurs, inTheirs] = [base, ours, theirs].map(
    (records) => new Map(records.map((record) => [record.id, record])),
  ) as [Map<string, R>, Map<string, R>, Map<string, R>];
  const survives = (record: R): boolean =>
    needed.has(record.id) || !inBase.has(record.id) || !sameRecord(inBase.get(record.id)!, record);

  const merged: R[] = [];
  for (const record of theirs) {
    const own = inOurs.get(record.id);
    if (own) merged.push(mergeRecord(inBase.get(record.id) ?? record, own, record));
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
  const runs = mergeRecords(base.runs, ours.runs, theirs.runs);
  const needed = new Set(runs.map(({ datasetId }) => datasetId));
  return {
    ...theirs,
    ...ours,
    datasets: mergeRecords(base.datasets, ours.datasets, theirs.datasets, needed),
    runs,
  };
}
