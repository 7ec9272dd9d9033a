import {
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import type { ProjectContents } from '../../../common/project/manifest.ts';
import { checkCheckpoint, hasCheckpoint } from '../working/checkpoints.ts';
import type { ByteSource } from '../storage/byte-source.ts';
import { checksumOf, isLoss, type Checksums } from '../storage/checksums.ts';
import { isSpareAttributeFile } from '../storage/stored-dataset.ts';
import { sourceOf } from '../working/held-entries.ts';
import { checkpointFolder } from '../working/layout.ts';
import { readSeal } from '../working/seals.ts';
import { SpoiltError, systemCode } from '../../../system/file-errors.ts';
import { isSafeEntryName } from './manifest-codec.ts';

export interface EntrySource {
  name: string;
  /** What its bytes must sum to. */
  crc32: number;
  /** Asked only for an entry that is read. */
  locate(): ByteSource;
}

const CHECKPOINT_TRIES = 3;

/** Runs what reads the arrays that a save is to write. */
export function readingWork<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    if (!isLoss(error)) throw error;
    throw new SpoiltError(`Nothing was saved, as the working copy is damaged: ${(error as Error).message}`);
  }
}

function filesUnder(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { withFileTypes: true }).flatMap((child) =>
    child.isDirectory()
      ? filesUnder(path.join(folder, child.name)).map((name) => `${child.name}/${name}`)
      : child.name,
  );
}

function sourcesOf(root: string, recordFolder: string, sealed: Checksums = {}): EntrySource[] {
  const files = new Set([...Object.keys(sealed), ...filesUnder(path.join(root, recordFolder))]);
  return [...files].sort().map((file) => {
    const name = `${recordFolder}/${file}`;
    if (!isSafeEntryName(name)) throw new Error(`A project cannot hold a file called ${name}`);
    const locate = (): ByteSource => sourceOf(root, name);
    return { name, crc32: sealed[file] ?? checksumOf(locate()), locate };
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
  const ofRecord = (name: string): EntrySource[] => sourcesOf(folder, name, readSeal(folder, name));
  const ofDatasets = datasets.flatMap(({ id, name, attributes }) => {
    const sources = ofRecord(`datasets/${id}`);
    if (sources.length === 0)
      throw new SpoiltError(
        `The working copy of "${name}" has been removed from ${folder}. Nothing was saved.`,
      );
    return sources.filter((source) => !isSpareAttributeFile(attributes, path.basename(source.name)));
  });
  const ofRuns = runs.flatMap(({ id, status }) => {
    if (status === 'done') return ofRecord(`runs/${id}`);
    if (!hasCheckpoint(checkpointFolder(folder, id))) return [];
    const held = checkpointFolder(scratch(), id);
    holdCheckpoint(checkpointFolder(folder, id), held);
    return checkCheckpoint(held) === 'spoilt' ? [] : sourcesOf(scratch(), `checkpoints/${id}`);
  });
  return [...ofDatasets, ...ofRuns];
}
