import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, open, stat, statfs, type FileHandle } from 'node:fs/promises';
import path from 'node:path';
import { Readable, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { crc32 } from 'node:zlib';
import yauzl from 'yauzl';
import { InputError, WeftError } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import type { Manifest } from '../../../common/project/manifest.ts';
import { explainFileError, systemCode } from './file-errors.ts';
import { damaged, decodeManifest, MANIFEST_ENTRY, notAProject } from './manifest-codec.ts';

const archiveLimits = {
  entries: 1_000_000,
  manifestBytes: 256 * 2 ** 20,
  /** Weft compresses nothing, so this matters only for an archive that another tool packed again. */
  expansion: 200,
};

export const BLOCK_BYTES = 1 << 20;

/** Reads in far larger blocks than yauzl's own reader, and leaves the file for its opener to close. */
class BlockReader extends yauzl.RandomAccessReader {
  readonly #handle: FileHandle;
  readonly #size: number;

  constructor(handle: FileHandle, size: number) {
    super();
    this.#handle = handle;
    this.#size = size;
  }

  override createReadStream({ start, end }: { start: number; end: number }): Readable {
    return Readable.from(this.#blocks(start, end), { objectMode: false });
  }

  override read(
    buffer: Buffer,
    offset: number,
    length: number,
    at: number,
    done: (error: Error | null, bytes?: number) => void,
  ): void {
    this.#fill(buffer.subarray(offset, offset + length), at).then(
      () => process.nextTick(done, null, length),
      done,
    );
  }

  async *#blocks(start: number, end: number): AsyncGenerator<Buffer> {
    for (let at = start; at < end; at += BLOCK_BYTES) {
      yield await this.#fill(Buffer.allocUnsafe(Math.min(BLOCK_BYTES, end - at)), at);
    }
  }

  async #fill(block: Buffer, at: number): Promise<Buffer> {
    for (let filled = 0; filled < block.length;) {
      const inside = at + block.length <= this.#size;
      const read = inside && (await this.#handle.read(block, filled, block.length - filled, at + filled));
      if (!read || read.bytesRead === 0) throw new Error('a part lies past the end of the file');
      filled += read.bytesRead;
    }
    return block;
  }
}

export interface Archive {
  readonly manifest: Manifest;
  /** The hash of the manifest, and so of the whole project. */
  readonly revision: string;
  bytesOf(names: string[]): number;
  /** Checks these entries against their hashes, and unpacks them under `folder` if one is given. */
  read(names: string[], onBlock: (block: Buffer, name: string) => void, folder?: string): Promise<void>;
}

async function listEntries(file: string, zip: yauzl.ZipFile): Promise<Map<string, yauzl.Entry>> {
  if (zip.entryCount > archiveLimits.entries) {
    throw damaged(file, `it lists more than the limit of ${archiveLimits.entries} entries`);
  }
  const entries = new Map<string, yauzl.Entry>();
  let expanded = 0;
  for await (const entry of zip.eachEntry()) {
    if (entry.fileName.endsWith('/')) continue;
    if (entries.has(entry.fileName)) throw damaged(file, `it holds ${JSON.stringify(entry.fileName)} twice`);
    entries.set(entry.fileName, entry);
    expanded += entry.uncompressedSize;
  }
  if (expanded > Math.max(zip.fileSize * archiveLimits.expansion, 16 * BLOCK_BYTES)) {
    throw damaged(
      file,
      `it would unpack to more than the limit of ${archiveLimits.expansion} times its size`,
    );
  }
  return entries;
}

async function readManifest(
  file: string,
  zip: yauzl.ZipFile,
  entry: yauzl.Entry | undefined,
): Promise<Buffer> {
  if (!entry) throw notAProject(file, `it is a zip archive with no ${MANIFEST_ENTRY}`);
  if (entry.uncompressedSize > archiveLimits.manifestBytes) {
    throw damaged(file, `its manifest is over the limit of ${archiveLimits.manifestBytes / 2 ** 20} MiB`);
  }
  const blocks: Buffer[] = [];
  await pipeline(
    await zip.openReadStreamPromise(entry),
    sink((block) => blocks.push(block)),
  );
  const bytes = Buffer.concat(blocks);
  if (crc32(bytes) !== entry.crc32) throw damaged(file, 'its manifest fails its checksum');
  return bytes;
}

function sink(take?: (block: Buffer) => void): Writable {
  return new Writable({
    write(block: Buffer, _encoding, done) {
      take?.(block);
      done();
    },
  });
}

function matchEntries(file: string, manifest: Manifest, entries: Map<string, yauzl.Entry>): void {
  for (const [name, { bytes }] of Object.entries(manifest.entries)) {
    if (!entries.has(name)) throw damaged(file, `${name} is missing`);
    if (entries.get(name)!.uncompressedSize !== bytes) throw damaged(file, `${name} has the wrong size`);
  }
  for (const name of entries.keys()) {
    if (name !== MANIFEST_ENTRY && !Object.hasOwn(manifest.entries, name)) {
      throw damaged(file, `its manifest does not list ${JSON.stringify(name)}`);
    }
  }
}

async function checkRoom(file: string, folder: string, bytes: number): Promise<void> {
  const { bavail, bsize, blocks } = await statfs(folder);
  // Some network disks report no size at all.
  if (blocks === 0 || bavail * bsize >= bytes) return;
  const megabytes = (count: number): string => `${formatCount(Math.ceil(count / 1e6))} MB`;
  throw new WeftError(
    'storage',
    `Could not open ${file}: it needs ${megabytes(bytes)} in ${folder}, where ${megabytes(bavail * bsize)} are free.`,
  );
}

async function createFile(file: string, location: string): Promise<string> {
  try {
    await mkdir(path.dirname(location), { recursive: true });
    await (await open(location, 'wx')).close();
  } catch (error) {
    if (['EEXIST', 'ENOTDIR'].includes(systemCode(error) ?? ''))
      throw damaged(file, 'two entries have one path');
    throw error;
  }
  return location;
}

async function loadArchive(file: string, handle: FileHandle): Promise<Archive> {
  const { size } = await handle.stat();
  if (size === 0) throw notAProject(file, 'it is empty');
  const options = { autoClose: false, strictFileNames: true };
  const zip = await yauzl
    .fromRandomAccessReaderPromise(new BlockReader(handle, size), size, options)
    .catch(async (error: unknown) => {
      const { buffer } = await handle.read(Buffer.alloc(2), 0, 2, 0);
      if (buffer.toString('latin1') !== 'PK') throw notAProject(file, 'it is not a zip archive');
      throw systemCode(error) ? error : damaged(file, 'its end is missing or spoilt');
    });
  const entries = await listEntries(file, zip);
  const bytes = await readManifest(file, zip, entries.get(MANIFEST_ENTRY));
  const manifest = decodeManifest(file, bytes.toString('utf8'));
  matchEntries(file, manifest, entries);

  const bytesOf = (names: string[]): number =>
    names.reduce((sum, name) => sum + manifest.entries[name]!.bytes, 0);
  const read: Archive['read'] = async (names, onBlock, folder) => {
    if (folder) await checkRoom(file, folder, bytesOf(names));
    for (const name of names) {
      const hash = createHash('sha256');
      // First: nothing may be awaited between opening the entry and listening for its errors.
      const location = folder && (await createFile(file, path.join(folder, name)));
      await pipeline(
        await zip.openReadStreamPromise(entries.get(name)!),
        async function* (blocks: AsyncIterable<Buffer>) {
          for await (const block of blocks) {
            hash.update(block);
            onBlock(block, name);
            yield block;
          }
        },
        location ? createWriteStream(location) : sink(),
      );
      if (hash.digest('hex') !== manifest.entries[name]!.sha256)
        throw damaged(file, `${name} fails its hash`);
    }
  };
  return { manifest, revision: createHash('sha256').update(bytes).digest('hex'), bytesOf, read };
}

/** Gives `body` a project file whose manifest has been checked. It sees one version, even if a save replaces it. */
export async function withArchive<T>(file: string, body: (archive: Archive) => Promise<T>): Promise<T> {
  let handle: FileHandle | undefined;
  try {
    if (!(await stat(file)).isFile()) throw new InputError(`Could not open ${file}: it is not a plain file.`);
    handle = await open(file, 'r');
    return await body(await loadArchive(file, handle));
  } catch (error) {
    if (error instanceof WeftError) throw error;
    // What is left comes from the zip reader or from zlib.
    throw systemCode(error)
      ? explainFileError(error, `Could not open ${file}`)
      : damaged(file, (error as Error).message);
  } finally {
    await handle?.close();
  }
}
