import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, statSync, type Stats } from 'node:fs';
import { pipeline } from 'node:stream';
import { crc32, createInflateRaw } from 'node:zlib';
import { InputError } from '../../../common/errors.ts';
import type { Manifest } from '../../../common/project/manifest.ts';
import { blocksOf, readPart, type ByteSource } from '../storage/byte-source.ts';
import { checking, damaged, explainFileError, systemCode } from '../../../system/file-errors.ts';
import { decodeManifest, MANIFEST_ENTRY, notAProject } from './manifest-codec.ts';
import {
  dataOf,
  findAnchor,
  findDirectory,
  readDirectory,
  type Anchor,
  type ZipEntry,
} from './zip-records.ts';

export const archiveLimits = {
  entries: 1_000_000,
  manifestBytes: 256 * 2 ** 20,
  /** Weft compresses nothing, so this matters only for an archive that another tool packed again. */
  expansion: 200,
  anyExpansionUpTo: 16 * 2 ** 20,
};

/** A project file as it was found. */
export interface SavedVersion {
  file: string;
  manifest: Manifest;
  /** The hash of the manifest, and so of the whole project. */
  revision: string;
  stamp: string;
  /** The manifest's own among them. */
  entries: Map<string, ZipEntry>;
  /** Absent unless it is laid out as Weft writes it. */
  anchor?: Anchor;
}

export interface Archive extends SavedVersion {
  descriptor: number;
}

export function revisionOf(manifest: Buffer): string {
  return createHash('sha256').update(manifest).digest('hex');
}

export function stampOf({ ino, size, mtimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs}`;
}

function* copies(blocks: Iterable<Buffer>): Generator<Buffer> {
  for (const block of blocks) yield Buffer.from(block);
}

/** Each block may be overwritten by the next. None can be trusted until the last has been given. */
export async function* entryBlocks(
  { file, descriptor }: Pick<Archive, 'file' | 'descriptor'>,
  entry: ZipEntry,
  sha256?: string,
): AsyncGenerator<Buffer> {
  const hash = sha256 === undefined ? undefined : createHash('sha256');
  let [sum, bytes] = [0, 0];
  try {
    const stored = blocksOf(dataOf(descriptor, entry));
    // The stream throws its own errors.
    const blocks: Iterable<Buffer> | AsyncIterable<Buffer> =
      entry.packedBytes === undefined
        ? stored
        : pipeline(copies(stored), createInflateRaw(), () => undefined);
    for await (const block of blocks) {
      if ((bytes += block.length) > entry.bytes) break;
      sum = crc32(block, sum);
      hash?.update(block);
      yield block;
    }
  } catch (error) {
    throw systemCode(error) ? error : damaged(file, (error as Error).message);
  }
  if (bytes !== entry.bytes || sum !== entry.crc32 || hash?.digest('hex') !== sha256)
    throw damaged(file, `${entry.name === MANIFEST_ENTRY ? 'its manifest' : entry.name} fails its checksum`);
}

function listEntries(whole: ByteSource, anchor?: Anchor): Pick<SavedVersion, 'entries' | 'anchor'> {
  // What follows the anchored end is a save that is under way, or was cut short.
  const anchored = anchor && findDirectory(whole, anchor.end);
  const place = anchored ?? findDirectory(whole, whole.bytes);
  // An end of Weft's own that is not the anchored one is that of an earlier version, in a file that was cut.
  if (!place || (anchor && !anchored && place.isOwn)) throw new InputError('its end is missing or spoilt');
  if (place.count > archiveLimits.entries)
    throw new InputError(`it lists more than the limit of ${archiveLimits.entries} entries`);
  const entries = new Map<string, ZipEntry>();
  let expanded = 0;
  for (const entry of readDirectory(whole, place)) {
    if (entry.name.endsWith('/')) continue;
    if (entries.has(entry.name)) throw new InputError(`it holds ${JSON.stringify(entry.name)} twice`);
    entries.set(entry.name, entry);
    expanded += entry.bytes;
  }
  if (expanded > Math.max(whole.bytes * archiveLimits.expansion, archiveLimits.anyExpansionUpTo))
    throw new InputError(
      `it would unpack to more than the limit of ${archiveLimits.expansion} times its size`,
    );
  return { entries, anchor: anchored?.isOwn ? anchor : undefined };
}

async function readManifest(file: string, descriptor: number, entry: ZipEntry | undefined): Promise<Buffer> {
  if (!entry) throw notAProject(file, `it is a zip archive with no ${MANIFEST_ENTRY}`);
  if (entry.bytes > archiveLimits.manifestBytes)
    throw damaged(file, `its manifest is over the limit of ${archiveLimits.manifestBytes / 2 ** 20} MiB`);
  const bytes = Buffer.alloc(entry.bytes);
  let filled = 0;
  for await (const block of entryBlocks({ file, descriptor }, entry)) filled += block.copy(bytes, filled);
  return bytes;
}

function matchEntries(file: string, manifest: Manifest, entries: Map<string, ZipEntry>): void {
  for (const [name, listed] of Object.entries(manifest.entries)) {
    const entry = entries.get(name);
    if (!entry) throw damaged(file, `${name} is missing`);
    if (entry.bytes !== listed.bytes) throw damaged(file, `${name} has the wrong size`);
    if (entry.crc32 !== (listed.crc32 ?? entry.crc32)) throw damaged(file, `${name} fails its checksum`);
  }
  for (const name of entries.keys()) {
    if (name !== MANIFEST_ENTRY && !Object.hasOwn(manifest.entries, name)) {
      throw damaged(file, `its manifest does not list ${JSON.stringify(name)}`);
    }
  }
}

async function loadArchive(file: string, descriptor: number, checked?: string | null): Promise<Archive> {
  const wholeNow = (): ByteSource => ({ file: descriptor, start: 0, bytes: fstatSync(descriptor).size });
  const first = wholeNow();
  if (first.bytes === 0) throw notAProject(file, 'it is empty');
  const start = readPart(first, 0, Buffer.alloc(Math.min(first.bytes, 1024)));
  if (start.toString('latin1', 0, 2) !== 'PK') throw notAProject(file, 'it is not a zip archive');
  // The size is taken after the anchor, which a save moves only once the file has grown.
  const { entries, anchor } = checking(file, () => listEntries(wholeNow(), findAnchor(start)));
  const stamp = stampOf(fstatSync(descriptor));
  const bytes = await readManifest(file, descriptor, entries.get(MANIFEST_ENTRY));
  const revision = revisionOf(bytes);
  const manifest =
    revision === checked ? (JSON.parse(bytes.toString()) as Manifest) : decodeManifest(file, bytes);
  matchEntries(file, manifest, entries);
  return { file, descriptor, manifest, revision, stamp, entries, anchor };
}

/**
 * Gives `body` a project file whose manifest has been checked, now or earlier as the revision `checked`. It sees one
 * version, whatever is saved meanwhile.
 */
export async function withArchive<T>(
  file: string,
  body: (archive: Archive) => Promise<T>,
  checked?: string | null,
): Promise<T> {
  let descriptor: number | undefined;
  try {
    if (!statSync(file).isFile()) throw new InputError(`Could not open ${file}: it is not a plain file.`);
    descriptor = openSync(file, 'r');
    const archive = await loadArchive(file, descriptor, checked).catch((error: unknown) => {
      throw error instanceof RangeError ? damaged(file, 'its directory is spoilt') : error;
    });
    return await body(archive);
  } catch (error) {
    throw explainFileError(error, `Could not open ${file}`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
