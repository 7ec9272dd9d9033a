// An opened project's arrays stay in its file, which is held open, and are checked each time that they are read from
// there. No save changes those bytes: it adds to the file's end, or gives its name to a new file.
import { closeSync, existsSync, mkdirSync, openSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { totalmem } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import type { DeviceArray } from '../../../common/backend/handles.ts';
import { InputError, toFailure, WeftError } from '../../../common/errors.ts';
import { newRecordId } from '../../../common/project/record-id.ts';
import { callAddon } from '../../devices/native/addon.ts';
import { MappedArray } from '../../devices/native/mapped-array.ts';
import { explainFileError } from '../../../system/file-errors.ts';
import { dataOf } from '../file/zip-records.ts';
import { blocksOf, wholeFile, type ByteSource } from '../storage/byte-source.ts';
import type { Checksums } from '../storage/checksums.ts';
import { DeferredArray } from '../storage/deferred-array.ts';
import { readJsonFile } from '../../../system/json-file.ts';
import { npyLayout } from '../storage/npy.ts';
import { renamePatiently } from '../../../system/rename.ts';
import { checkArrayFile, checkValues, threadsFor, type ValueRule } from '../storage/value-rules.ts';
import { entryFolder, sealFile } from './layout.ts';

interface OpenedEntry {
  /** Of its header in the file. */
  offset: number;
  bytes: number;
  crc32: number;
  rule?: ValueRule;
}

/** The file as it was opened. It is written once, so that every thread can find the arrays. */
export interface OpenedIndex {
  file: string;
  /** By folder ("runs/ID"), each with its record's name. */
  records: Record<string, { name: string; entries: Record<string, OpenedEntry> }>;
}

export interface HeldEntry extends OpenedEntry {
  workingFolder: string;
  descriptor: number;
  /** "runs/ID/NAME.npy" */
  name: string;
}

/** A larger array is copied out and mapped, so that the system can drop the pages that are not in use. */
const LARGEST_SHARE_OF_MEMORY = 1 / 16;
const QUIET_STRETCH_MS = 5;

let lastIndex: { workingFolder: string; index: OpenedIndex } | undefined;

function indexFile(workingFolder: string): string {
  return path.join(workingFolder, 'opened.json');
}

function indexOf(workingFolder: string): OpenedIndex | undefined {
  if (lastIndex?.workingFolder === workingFolder) return lastIndex.index;
  if (!existsSync(indexFile(workingFolder))) return undefined;
  const index = readJsonFile(indexFile(workingFolder)) as OpenedIndex | undefined;
  if (index) lastIndex = { workingFolder, index };
  return index;
}

function descriptorOf(workingFolder: string): number {
  return callAddon<number>('heldFile', undefined, { key: path.resolve(workingFolder) });
}

export function holdFile(workingFolder: string, descriptor: number, index: OpenedIndex): void {
  writeFileSync(indexFile(workingFolder), JSON.stringify(index));
  callAddon('holdFile', undefined, { key: path.resolve(workingFolder), descriptor });
}

export function releaseFile(workingFolder: string): void {
  if (existsSync(indexFile(workingFolder)))
    callAddon('releaseFile', undefined, { key: path.resolve(workingFolder) });
}

export function openedChecksums(workingFolder: string, recordFolder: string): Checksums | undefined {
  const entries = indexOf(workingFolder)?.records[recordFolder]?.entries;
  return entries && Object.fromEntries(Object.entries(entries).map(([file, entry]) => [file, entry.crc32]));
}

/** Undefined when the working folder has that file itself, or the project has no such entry. */
function heldEntry(workingFolder: string, name: string): HeldEntry | undefined {
  const descriptor = descriptorOf(workingFolder);
  if (descriptor < 0) return undefined;
  const recordFolder = entryFolder(name);
  const file = name.slice(recordFolder.length + 1);
  const entry = indexOf(workingFolder)?.records[recordFolder]?.entries[file];
  if (!entry || existsSync(path.join(workingFolder, name))) return undefined;
  // Another program's version of the record may have been taken in since, and then has a seal.
  const seal = sealFile(workingFolder, recordFolder);
  if (existsSync(seal) && (readJsonFile(seal) as Checksums | undefined)?.[file] !== entry.crc32)
    return undefined;
  return { ...entry, workingFolder, descriptor, name };
}

/** For the path that an array of a dataset or a run would have in the working folder. */
export function heldEntryAt(file: string): HeldEntry | undefined {
  return heldEntry(path.resolve(file, '../../..'), file.split(path.sep).slice(-3).join('/'));
}

export function heldEntriesOf(workingFolder: string, recordFolder: string): HeldEntry[] {
  return Object.keys(openedChecksums(workingFolder, recordFolder) ?? {}).flatMap(
    (file) => heldEntry(workingFolder, `${recordFolder}/${file}`) ?? [],
  );
}

/** Where the bytes of "runs/ID/NAME.npy" are. They have not been checked. */
export function sourceOf(workingFolder: string, name: string): ByteSource {
  const held = heldEntry(workingFolder, name);
  return held ? dataOf(held.descriptor, held) : wholeFile(path.join(workingFolder, name));
}

function explained({ workingFolder, name }: HeldEntry, error: unknown): unknown {
  const { file, records } = indexOf(workingFolder)!;
  const subject = `"${records[entryFolder(name)]!.name}"`;
  const { code, message } = toFailure(error);
  if (code === 'storage') return new WeftError(code, `Could not read ${subject} from ${file}: ${message}.`);
  if (code !== 'input') return explainFileError(error, `Could not read ${subject} from ${file}`);
  return new InputError(
    `${file} is damaged, or another program has rewritten it: ${message.replace(/\.$/, '')}. ` +
      `If opening it again does not help, take ${subject} from a backup, or delete it.`,
  );
}

function reading<T>(held: HeldEntry, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw explained(held, error);
  }
}

function failsChecksum({ name }: HeldEntry): InputError {
  return new InputError(`${path.basename(name)} fails its checksum`);
}

/** Only its header is read until its values are used. Undefined for one that is better copied out. */
export function openHeldArray(held: HeldEntry): MappedArray | undefined {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  if (held.bytes > memory * LARGEST_SHARE_OF_MEMORY) return undefined;
  const source = reading(held, () => dataOf(held.descriptor, held));
  const layout = reading(held, () => npyLayout(source, path.basename(held.name)));
  return new DeferredArray(layout, () =>
    reading(held, () => {
      const fields = { ...held, ...layout, start: source.start, threads: threadsFor(held.bytes) };
      const array = callAddon<DeviceArray | undefined>('readHeldArray', undefined, fields);
      if (!array) throw failsChecksum(held);
      if (held.rule) checkValues(array, held.rule);
      return new MappedArray(array);
    }),
  );
}

/** Pauses after each block. The file gets its name only once it has been checked. */
function* copySteps(held: HeldEntry): Generator<void> {
  const { workingFolder, name, rule } = held;
  const partial = path.join(workingFolder, `saving-${newRecordId()}`);
  const descriptor = openSync(partial, 'wx');
  try {
    let sum = 0;
    for (const block of blocksOf(dataOf(held.descriptor, held))) {
      sum = crc32(block, sum);
      writeFileSync(descriptor, block);
      yield;
    }
    if (sum !== held.crc32) throw failsChecksum(held);
    if (name.endsWith('.npy')) checkArrayFile(partial, rule, path.basename(name));
    if (!heldEntry(workingFolder, name)) return;
    mkdirSync(path.dirname(path.join(workingFolder, name)), { recursive: true });
    renamePatiently(partial, path.join(workingFolder, name));
  } finally {
    closeSync(descriptor);
    rmSync(partial, { force: true });
  }
}

/** Gives the working folder a checked copy of its own. */
export function copyOut(held: HeldEntry): void {
  reading(held, () => Array.from(copySteps(held)));
}

/**
 * Copies out all that is held, datasets first, without holding up its thread. It ends when the project is closed. What
 * is damaged, or would crowd the disk, stays where it is, and so is reported only to whoever needs it.
 */
export async function copyOutQuietly(workingFolder: string, { keepsAlive = true } = {}): Promise<void> {
  let pauseAt = 0;
  for (const recordFolder of Object.keys(indexOf(workingFolder)?.records ?? {}).sort()) {
    for (const held of heldEntriesOf(workingFolder, recordFolder)) {
      try {
        const { bavail, bsize } = statfsSync(workingFolder);
        if (bavail * bsize < 2 * held.bytes) continue;
        for (const steps = copySteps(held); !steps.next().done;) {
          if (performance.now() < pauseAt) continue;
          await sleep(0, undefined, { ref: keepsAlive });
          pauseAt = performance.now() + QUIET_STRETCH_MS;
          if (descriptorOf(workingFolder) < 0) return void steps.return(undefined);
        }
      } catch {
        // See above.
      }
    }
  }
}
