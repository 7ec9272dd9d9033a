import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import yazl from 'yazl';
import {
  FORMAT_VERSION,
  PROJECT_FORMAT,
  type EntryFacts,
  type Manifest,
  type ProjectContents,
} from '../../../common/project/manifest.ts';
import { BLOCK_BYTES } from './archive-reader.ts';
import { MANIFEST_ENTRY } from './manifest-codec.ts';

export interface EntrySource {
  name: string;
  file: string;
  bytes: number;
}

/** Writes the arrays, and then the manifest with their hashes. Returns the revision. */
export async function writeArchive(
  file: string,
  project: { id: string; contents: ProjectContents },
  sources: EntrySource[],
  onBytes: (bytes: number) => void,
): Promise<string> {
  const zip = new yazl.ZipFile();
  const output = zip.outputStream as Readable;
  const fail = (error: Error): void => void output.destroy(error);
  zip.on('error', fail);
  const entries: Record<string, EntryFacts> = {};
  let reading: Readable | undefined;
  let revision = '';

  async function* arrayBlocks({ name, file, bytes }: EntrySource): AsyncGenerator<Buffer> {
    const hash = createHash('sha256');
    for await (const block of createReadStream(file, { highWaterMark: Math.min(BLOCK_BYTES, bytes + 1) })) {
      hash.update(block);
      onBytes(block.length);
      yield block;
    }
    entries[name] = { bytes, sha256: hash.digest('hex') };
  }

  function* manifestBlocks(): Generator<Buffer> {
    const head = { format: PROJECT_FORMAT, version: FORMAT_VERSION, id: project.id } as const;
    const manifest: Manifest = { ...head, savedAt: new Date().toISOString(), ...project.contents, entries };
    const bytes = Buffer.from(JSON.stringify(manifest));
    revision = createHash('sha256').update(bytes).digest('hex');
    yield bytes;
  }

  const add = (
    name: string,
    size: number | undefined,
    blocks: AsyncIterable<Buffer> | Iterable<Buffer>,
  ): void =>
    zip.addReadStreamLazy(name, { compress: false, forceZip64Format: true, size }, (give) => {
      reading = Readable.from(blocks, { objectMode: false }).on('error', fail);
      give(null, reading);
    });

  const written = pipeline(output, createWriteStream(file, { highWaterMark: BLOCK_BYTES }));
  for (const source of sources) add(source.name, source.bytes, arrayBlocks(source));
  add(MANIFEST_ENTRY, undefined, manifestBlocks());
  zip.end({ forceZip64Format: true, comment: '' });
  await written.finally(() => reading?.destroy());
  return revision;
}
