// When a save may add to the file, which leaves the earlier version in it as dead bytes.
import { statSync } from 'node:fs';
import type { ProjectContents } from '../../../common/project/manifest.ts';
import type { Origin } from '../contents.ts';
import { stampOf, type SavedVersion } from './archive-reader.ts';
import type { Appendable } from './archive-writer.ts';
import type { EntrySource } from './entry-sources.ts';
import { MANIFEST_ENTRY } from './manifest-codec.ts';

const LARGEST_DEAD_SHARE = 0.2;
const ANY_DEAD_BYTES_UP_TO = 1 << 20;

/** Whether each text within `old` still stands in its place, or begins the one that does. */
function keepsTexts(old: unknown, now: unknown): boolean {
  if (typeof old === 'string') return typeof now === 'string' && now.startsWith(old);
  if (typeof old !== 'object' || old === null) return true;
  for (const key in old)
    if (!keepsTexts(old[key as keyof object], (now as object | null)?.[key as keyof object])) return false;
  return true;
}

function keepsRecords({ manifest }: SavedVersion, { datasets, runs }: ProjectContents): boolean {
  const records = new Map([...datasets, ...runs].map((record) => [record.id, record]));
  return [...manifest.datasets, ...manifest.runs].every((old) =>
    keepsTexts({ ...old, status: null }, records.get(old.id)),
  );
}

/** Undefined if the file must be written afresh. `contents` and `sources` are what it is to hold. */
export function asAppendable(
  saved: SavedVersion,
  origin: Origin,
  contents: ProjectContents,
  sources: EntrySource[],
): Appendable | undefined {
  const { anchor, entries } = saved;
  const facts = statSync(saved.file, { throwIfNoEntry: false });
  // A save that was cut short has left a tail, or is only suspended and will write there again.
  if (!anchor || facts?.size !== anchor.end || stampOf(facts) !== saved.stamp) return undefined;
  // Its other name may be a backup.
  if (facts.nlink > 1) return undefined;
  // Something has written to it that was not a save, so its arrays may no longer be those of the open project.
  if (saved.revision === origin.revision && saved.stamp !== origin.stamp) return undefined;

  // Nothing that the user has taken out may stay behind in a file that is passed on.
  const kept = new Set(
    sources.flatMap(({ name, crc32 }) => (entries.get(name)?.crc32 === crc32 ? name : [])),
  );
  const isSpent = (name: string): boolean => name.startsWith('checkpoints/');
  if (!Object.keys(saved.manifest.entries).every((name) => kept.has(name) || isSpent(name))) return undefined;
  if (!keepsRecords(saved, contents)) return undefined;

  const dead = anchor.end - [...kept].reduce((sum, name) => sum + entries.get(name)!.bytes, 0);
  const ending = anchor.end - entries.get(MANIFEST_ENTRY)!.offset;
  const allowed = Math.max(ANY_DEAD_BYTES_UP_TO, 4 * ending, LARGEST_DEAD_SHARE * anchor.end);
  return dead <= allowed ? { ...saved, anchor } : undefined;
}
