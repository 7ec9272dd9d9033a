import path from 'node:path';
import { toFailure, WeftError } from '../../../common/errors.ts';
import type { Monitor } from '../../../common/progress.ts';
import { atRest, type Origin } from '../contents.ts';
import { withArchive, type Archive } from './archive-reader.ts';
import { byteMeter } from './byte-meter.ts';
import { checkArrays } from './check-arrays.ts';
import { contentsOf, entryFolder } from './manifest-codec.ts';

export interface OpenRequest {
  file: string;
  /** An empty working folder. If opening fails, its owner removes it. */
  folder: string;
}

/** Unpacks and checks the records whose folders ("runs/ID") are `wanted`. */
export async function unpack(
  archive: Archive,
  { file, folder }: OpenRequest,
  monitor: Monitor,
  wanted: (recordFolder: string) => boolean,
): Promise<string[]> {
  const names = Object.keys(archive.manifest.entries).filter((name) => wanted(entryFolder(name)));
  await archive.read(
    names,
    byteMeter(monitor, `Reading ${path.basename(file)}`, archive.bytesOf(names)),
    folder,
  );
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
