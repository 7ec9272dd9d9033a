import { closeSync, mkdirSync, openSync, statfsSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { WeftError } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import type { Monitor } from '../../../common/progress.ts';
import { atRest, type Origin } from '../contents.ts';
import { wholeFile } from '../storage/byte-source.ts';
import type { Checksums } from '../storage/checksums.ts';
import { checkArrayFile } from '../storage/value-rules.ts';
import { holdFile, type OpenedIndex } from '../working/held-entries.ts';
import { datasetFolder, entryFolder } from '../working/layout.ts';
import { isDurable, writeSeal } from '../working/seals.ts';
import { entryBlocks, withArchive, type Archive } from './archive-reader.ts';
import { byteMeter } from './byte-meter.ts';
import { datasetRules } from './check-arrays.ts';
import { checking } from '../../../system/file-errors.ts';
import { contentsOf } from './manifest-codec.ts';
import { dataOf } from './zip-records.ts';

export interface OpenRequest {
  file: string;
  /** An empty working folder. If opening fails, its owner removes it. */
  folder: string;
}

/** A checkpoint holds its own checksums, and is replaced as its run goes on. */
function isCheckpoint(name: string): boolean {
  return name.startsWith('checkpoints/');
}

function checkRoom(file: string, folder: string, bytes: number): void {
  const { bavail, bsize, blocks } = statfsSync(folder);
  // Some network disks report no size at all.
  if (blocks === 0 || bavail * bsize >= bytes) return;
  const megabytes = (count: number): string => `${formatCount(Math.ceil(count / 1e6))} MB`;
  throw new WeftError(
    'storage',
    `Could not open ${file}: it needs ${megabytes(bytes)} in ${folder}, where ${megabytes(bavail * bsize)} are free.`,
  );
}

/** Copies out, checks and seals the records whose folders ("runs/ID") are `wanted`. */
export async function unpack(
  archive: Archive,
  folder: string,
  monitor: Monitor,
  wanted: (recordFolder: string) => boolean,
): Promise<void> {
  const { file, manifest, entries } = archive;
  const names = Object.keys(manifest.entries).filter((name) => wanted(entryFolder(name)));
  const total = names.reduce((sum, name) => sum + entries.get(name)!.bytes, 0);
  const onBytes = byteMeter(monitor, `Reading ${path.basename(file)}`, total);
  checkRoom(file, folder, total);
  const seals: Record<string, Checksums> = {};
  for (const name of names) {
    const [entry, recordFolder] = [entries.get(name)!, entryFolder(name)];
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    const descriptor = openSync(path.join(folder, name), 'wx');
    try {
      for await (const block of entryBlocks(archive, entry, manifest.entries[name]!.sha256)) {
        onBytes(block.length);
        writeFileSync(descriptor, block);
        // A save's lock must go on showing life.
        await setImmediate();
      }
    } finally {
      closeSync(descriptor);
    }
    if (!isCheckpoint(name)) (seals[recordFolder] ??= {})[name.slice(recordFolder.length + 1)] = entry.crc32;
  }
  if (isDurable(folder)) for (const [name, sums] of Object.entries(seals)) writeSeal(folder, name, sums);
  checking(file, () => {
    const rules = datasetRules(
      manifest.datasets.filter(({ id }) => wanted(`datasets/${id}`)),
      (name) => entries.get(name) && wholeFile(path.join(folder, name)),
    );
    for (const name of names)
      if (name.endsWith('.npy')) checkArrayFile(path.join(folder, name), rules.get(name));
  });
}

/** Leaves the arrays of the datasets and the runs where they are, to be read when they are used. */
function hold({ file, descriptor, manifest, entries }: Archive, folder: string): void {
  const rules = checking(file, () =>
    datasetRules(manifest.datasets, (name) => entries.get(name) && dataOf(descriptor, entries.get(name)!)),
  );
  const records: OpenedIndex['records'] = {};
  for (const kind of ['datasets', 'runs'] as const)
    for (const { id, name } of manifest[kind]) records[`${kind}/${id}`] = { name, entries: {} };
  for (const { name, offset, bytes, crc32 } of entries.values()) {
    const recordFolder = entryFolder(name);
    const held = records[recordFolder]?.entries;
    if (held) held[name.slice(recordFolder.length + 1)] = { offset, bytes, crc32, rule: rules.get(name) };
  }
  for (const { id } of manifest.datasets) mkdirSync(datasetFolder(folder, id), { recursive: true });
  holdFile(folder, descriptor, { file, records });
}

/** The file is only read. Give the answer to `Project.load`. */
export function openProject({ file, folder }: OpenRequest, monitor: Monitor): Promise<Origin> {
  return withArchive(file, async (archive) => {
    const { manifest, revision, stamp, anchor } = archive;
    // Windows lets nobody replace a file that is open, so holding it there would stop other programs' saves.
    const isHeld = anchor !== undefined && process.platform !== 'win32';
    const isResumable = isDurable(folder);
    await unpack(archive, folder, monitor, (name) => (isCheckpoint(name) ? isResumable : !isHeld));
    if (isHeld) hold(archive, folder);
    const contents = atRest(contentsOf(manifest));
    return { file: path.resolve(file), id: manifest.id, revision, stamp, contents };
  });
}
