import path from 'node:path';
import { crc32 } from 'node:zlib';
import { toFailure, WeftError } from '../../../common/errors.ts';
import type { Monitor } from '../../../common/progress.ts';
import type { Checksums } from '../storage/checksums.ts';
import { atRest, type Origin } from '../contents.ts';
import { isDurable, writeSeal } from '../working/seals.ts';
import { withArchive, type Archive } from './archive-reader.ts';
import { byteMeter } from './byte-meter.ts';
import { checkArrays } from './check-arrays.ts';
import { contentsOf, entryFolder } from './manifest-codec.ts';

export interface OpenRequest {
  file: string;
  /** An empty working folder. If opening fails, its owner removes it. */
  folder: string;
}

function writeSeals(folder: string, sumsByEntry: Map<string, number>): void {
  const seals: Record<string, Checksums> = {};
  for (const [name, sum] of sumsByEntry) {
    const recordFolder = entryFolder(name);
    (seals[recordFolder] ??= {})[name.slice(recordFolder.length + 1)] = sum;
  }
  for (const [recordFolder, checksums] of Object.entries(seals)) writeSeal(folder, recordFolder, checksums);
}

/** Unpacks, checks and seals the records whose folders ("runs/ID") are `wanted`. */
export async function unpack(
  archive: Archive,
  { file, folder }: OpenRequest,
  monitor: Monitor,
  wanted: (recordFolder: string) => boolean,
): Promise<string[]> {
  const names = Object.keys(archive.manifest.entries).filter((name) => wanted(entryFolder(name)));
  const onBytes = byteMeter(monitor, `Reading ${path.basename(file)}`, archive.bytesOf(names));
  // A checkpoint holds its own checksums.
  const sealed = isDurable(folder) ? names.filter((name) => !name.startsWith('checkpoints/')) : [];
  const sums = new Map(sealed.map((name) => [name, 0]));
  const onBlock = (block: Buffer, name: string): void => {
    onBytes(block.length);
    if (sums.has(name)) sums.set(name, crc32(block, sums.get(name)));
  };
  await archive.read(names, onBlock, folder);
  writeSeals(folder, sums);
  const datasets = archive.manifest.datasets.filter(({ id }) => wanted(`datasets/${id}`));
  try {
    checkArrays(file, { folder, datasets, runs: [] }, names, monitor.cancel);
  } catch (error) {
    // Said outright, or a fault of the addon would be taken for damage to the file.
    const { code, message } = toFailure(error);
    throw new WeftError(code, message);
  }
  return names;
}

/** Unpacks a project file, checking all of it. The file is only read. Give the answer to `Project.load`. */
export function openProject(request: OpenRequest, monitor: Monitor): Promise<Origin> {
  return withArchive(request.file, async (archive) => {
    await unpack(archive, request, monitor, () => true);
    const { manifest, revision } = archive;
    return {
      file: path.resolve(request.file),
      id: manifest.id,
      revision,
      contents: atRest(contentsOf(manifest)),
    };
  });
}
