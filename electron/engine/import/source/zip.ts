import { crc32 } from 'node:zlib';
import yauzl, { type Entry } from 'yauzl';
import { InputError } from '../../../common/errors.ts';
import type { Monitor } from '../../../common/progress.ts';
import { limits } from '../limits.ts';
import { checkExpansion, damagedArchive, type Bytes } from './bytes.ts';

/** The files of a zip archive by their path in it. */
export type Archive = ReadonlyMap<string, Bytes>;

function memberBytes(archive: Bytes, entry: Entry, { cancel }: Monitor): Bytes {
  return {
    name: archive.name,
    size: entry.compressedSize,
    async *chunks(advance) {
      if (entry.isEncrypted()) throw new InputError(`${archive.name} has a password. Save it without one.`);
      checkExpansion(archive.name, entry.compressedSize, entry.uncompressedSize);
      let zip: yauzl.ZipFile | undefined;
      try {
        zip = await yauzl.openPromise(archive.path!, { autoClose: false });
        let [read, checksum] = [0, 0];
        for await (const chunk of (await zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
          cancel.throwIfCancelled();
          checksum = crc32(chunk, checksum);
          advance?.((read += chunk.length) / entry.uncompressedSize);
          yield chunk;
        }
        if (checksum !== entry.crc32) throw new Error(`the checksum of ${entry.fileName} is wrong`);
      } catch (error) {
        throw damagedArchive(archive.name, error);
      } finally {
        zip?.close();
      }
    },
  };
}

export async function openArchive(bytes: Bytes, monitor: Monitor): Promise<Archive> {
  if (!bytes.path)
    throw new InputError(`${bytes.name} holds another archive or a workbook. Unpack it first.`);
  const members = new Map<string, Bytes>();
  let zip: yauzl.ZipFile | undefined;
  try {
    zip = await yauzl.openPromise(bytes.path, { autoClose: false });
    if (zip.entryCount > limits.archiveMembers)
      throw new InputError(
        `${bytes.name} holds more than ${limits.archiveMembers} files, which is the limit.`,
      );
    for await (const entry of zip.eachEntry()) {
      if (!/\/$|^__MACOSX\/|\.DS_Store$/.test(entry.fileName))
        members.set(entry.fileName, memberBytes(bytes, entry, monitor));
    }
  } catch (error) {
    throw damagedArchive(bytes.name, error);
  } finally {
    zip?.close();
  }
  return members;
}
