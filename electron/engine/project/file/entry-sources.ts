import {
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { WeftError } from '../../../common/errors.ts';
import type { ProjectContents } from '../../../common/project/manifest.ts';
import { checkCheckpoint, hasCheckpoint } from '../working/checkpoints.ts';
import { isSpareAttributeFile } from '../storage/stored-dataset.ts';
import { checkpointFolder, datasetFolder } from '../working/layout.ts';
import type { EntrySource } from './archive-writer.ts';
import { systemCode } from './file-errors.ts';
import { isSafeEntryName } from './manifest-codec.ts';

const CHECKPOINT_TRIES = 3;

function filesUnder(root: string, folder: string): EntrySource[] {
  if (!existsSync(path.join(root, folder))) return [];
  return readdirSync(path.join(root, folder))
    .sort()
    .flatMap((child) => {
      const name = `${folder}/${child}`;
      const file = path.join(root, name);
      const facts = statSync(file);
      if (facts.isDirectory()) return filesUnder(root, name);
      if (!isSafeEntryName(name)) throw new Error(`A project cannot hold a file called ${name}`);
      return [{ name, file, bytes: facts.size }];
    });
}

function linkOrCopy(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch {
    copyFileSync(from, to);
  }
}

/** A running run replaces its checkpoint at any moment, so the save takes links of its own to one. */
function holdCheckpoint(live: string, held: string): void {
  const readPointer = (): string => readFileSync(path.join(live, 'latest.json'), 'utf8');
  for (let tries = 0; tries < CHECKPOINT_TRIES && hasCheckpoint(live); tries++) {
    try {
      const pointer = readPointer();
      const generation = String(Number(JSON.parse(pointer).generation));
      mkdirSync(path.join(held, generation), { recursive: true });
      for (const name of readdirSync(path.join(live, generation))) {
        linkOrCopy(path.join(live, generation, name), path.join(held, generation, name));
      }
      if (readPointer() === pointer) return writeFileSync(path.join(held, 'latest.json'), pointer);
    } catch (error) {
      if (systemCode(error) !== 'ENOENT' && !(error instanceof SyntaxError)) throw error;
    }
    rmSync(held, { recursive: true, force: true });
  }
}

/** The files that a save of these contents holds. The scratch folder must stay until they have been read. */
export function entrySources(
  folder: string,
  scratch: () => string,
  { datasets, runs }: ProjectContents,
): EntrySource[] {
  const ofDatasets = datasets.flatMap(({ id, name, attributes }) => {
    if (existsSync(datasetFolder(folder, id)))
      return filesUnder(folder, `datasets/${id}`).filter(
        ({ file }) => !isSpareAttributeFile(attributes, path.basename(file)),
      );
    throw new WeftError(
      'storage',
      `The working copy of "${name}" has been removed from ${folder}. Nothing was saved.`,
    );
  });
  const ofRuns = runs.flatMap(({ id, status }) => {
    if (status === 'done') return filesUnder(folder, `runs/${id}`);
    if (!hasCheckpoint(checkpointFolder(folder, id))) return [];
    const held = checkpointFolder(scratch(), id);
    holdCheckpoint(checkpointFolder(folder, id), held);
    return checkCheckpoint(held) === 'spoilt' ? [] : filesUnder(scratch(), `checkpoints/${id}`);
  });
  return [...ofDatasets, ...ofRuns];
}
