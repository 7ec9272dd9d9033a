import {
  closeSync,
  constants,
  fstatSync,
  fsync,
  ftruncate,
  ftruncateSync,
  openSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { crc32 } from 'node:zlib';
import { InputError, WeftError } from '../../../common/errors.ts';
import type { Monitor } from '../../../common/progress.ts';
import {
  FORMAT_VERSION,
  PROJECT_FORMAT,
  type Manifest,
  type ProjectContents,
} from '../../../common/project/manifest.ts';
import { readPart, type ByteSource } from '../storage/byte-source.ts';
import { stampOf, type SavedVersion } from './archive-reader.ts';
import { writeAt, writeBlocks } from './block-writer.ts';
import { byteMeter } from './byte-meter.ts';
import { readingWork, type EntrySource } from './entry-sources.ts';
import { MANIFEST_ENTRY } from './manifest-codec.ts';
import { removeDeadPartials } from '../../../system/partials.ts';
import { realTarget, replaceFile } from '../../../system/replace-file.ts';
import { encodeAnchor, encodeDirectory, encodeHeader, type Anchor, type ZipEntry } from './zip-records.ts';

/** A version of a project, with the place of each of its bytes. */
export interface Layout {
  /** The arrays that are not in the file yet. */
  added: (ZipEntry & { source: ByteSource })[];
  /** Its header and its text, and the directory. */
  ending: Buffer;
  start: number;
  end: number;
  manifest: Buffer;
}

export type Appendable = SavedVersion & { anchor: Anchor };

/** Lays a version out after `earlier`, whose entries it shares, or else as a whole file. */
export function layOut(
  id: string,
  contents: ProjectContents,
  sources: EntrySource[],
  earlier?: Appendable,
): Layout {
  const start = earlier?.anchor.end ?? 0;
  let end = start;
  const place = (name: string, bytes: number, sum: number): ZipEntry => {
    const entry = { name, offset: end, bytes, crc32: sum };
    end += encodeHeader(entry).length + bytes;
    return entry;
  };
  const added: Layout['added'] = [];
  const arrays = sources.map(({ name, crc32: sum, locate }) => {
    const kept = earlier?.entries.get(name);
    if (kept?.crc32 === sum) return kept;
    const source = locate();
    added.push({ ...place(name, source.bytes, sum), source });
    return added.at(-1)!;
  });
  const entries = Object.fromEntries(
    arrays.map(({ name, bytes, crc32: sum }) => [name, { bytes, crc32: sum }]),
  );
  const head = {
    format: PROJECT_FORMAT,
    version: FORMAT_VERSION,
    id,
    savedAt: new Date().toISOString(),
  } as const;
  const text = Buffer.from(JSON.stringify({ ...head, ...contents, entries } satisfies Manifest));
  const manifest = place(MANIFEST_ENTRY, text.length, crc32(text));
  const directory = encodeDirectory([...arrays, manifest], end);
  end += directory.length;
  const ending = Buffer.concat([encodeHeader(manifest, end), text, directory]);
  return { added, ending, start, end, manifest: text };
}

/** Each array is checked on its way in. */
function writeLayout(file: string, descriptor: number, layout: Layout, monitor: Monitor): Promise<void> {
  const total = layout.added.reduce((sum, { bytes }) => sum + bytes, 0);
  const onBytes = byteMeter(monitor, `Saving ${path.basename(file)}`, total);
  return writeBlocks(descriptor, layout.start, async (writer) => {
    onBytes(0);
    for (const entry of layout.added) {
      await writer.addBytes(encodeHeader(entry, layout.end));
      let sum = 0;
      await writer.add(entry.bytes, (part, offset) => {
        sum = crc32(
          readingWork(() => readPart(entry.source, offset, part)),
          sum,
        );
        onBytes(part.length);
      });
      readingWork(() => {
        if (sum !== entry.crc32) throw new InputError(`${entry.name} fails its checksum.`);
      });
    }
    await writer.addBytes(layout.ending);
  });
}

/** Writes a whole file beside `file`, and renames it. `confirm` throws if the save must not go on. */
export function rewriteArchive(
  file: string,
  layout: Layout,
  monitor: Monitor,
  confirm: () => void,
): Promise<void> {
  return replaceFile(
    file,
    (partial) => {
      const descriptor = openSync(partial, 'r+');
      return writeLayout(file, descriptor, layout, monitor).finally(() => closeSync(descriptor));
    },
    async () => confirm(),
  );
}

function changedMeanwhile(file: string): WeftError {
  return new WeftError('storage', `Another program changed ${file} during the save. Save again.`);
}

/**
 * Whether the room after the file's end is now ours. A lock can be broken by mistake, and two saves must never write in
 * one place, so the system decides: of two that append at once, only the first finds the length that it expects.
 */
function claimEnd({ file, stamp, anchor, entries }: Appendable, confirm: () => void): boolean {
  const directory = encodeDirectory([...entries.values()], anchor.end);
  const descriptor = openSync(file, constants.O_WRONLY | constants.O_APPEND);
  try {
    if (stampOf(fstatSync(descriptor)) !== stamp) return false;
    confirm();
    try {
      writeFileSync(descriptor, directory);
    } catch (error) {
      truncateSync(file, anchor.end);
      throw error;
    }
    return fstatSync(descriptor).size === anchor.end + directory.length;
  } finally {
    closeSync(descriptor);
  }
}

/**
 * Adds a version to the file's end, and changes none of the earlier one but the anchor. Weft follows the anchor. Other
 * readers go by the file's end, so a copy of the old directory stands there until the new version is whole.
 */
export async function appendToArchive(
  earlier: Appendable,
  layout: Layout,
  monitor: Monitor,
  confirm: () => void,
): Promise<void> {
  const { file, anchor } = earlier;
  const standIn = encodeDirectory([...earlier.entries.values()], layout.end);
  await removeDeadPartials(path.dirname(realTarget(file)));
  const descriptor = openSync(file, 'r+');
  let isTakenBack = false;
  try {
    if (stampOf(fstatSync(descriptor)) !== earlier.stamp || !claimEnd(earlier, confirm))
      throw changedMeanwhile(file);
    isTakenBack = true;
    await writeAt(descriptor, standIn, layout.end);
    await writeLayout(file, descriptor, layout, monitor);
    await promisify(fsync)(descriptor);
    confirm();
    // From here nothing is cut away: it may be another program's, or a version that one has begun to read.
    isTakenBack = false;
    const { ino, size } = fstatSync(descriptor);
    if (statSync(file).ino !== ino || size !== layout.end + standIn.length) throw changedMeanwhile(file);
    await writeAt(descriptor, encodeAnchor(layout.end), anchor.position);
    ftruncateSync(descriptor, layout.end);
    await promisify(fsync)(descriptor);
  } finally {
    // If this fails too, the next save writes the whole file afresh.
    if (isTakenBack) await promisify(ftruncate)(descriptor, anchor.end).catch(() => undefined);
    closeSync(descriptor);
  }
}
