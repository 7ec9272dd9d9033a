// A table that Spark, Dask or Arrow wrote as a folder of Parquet parts.
import { open, readdir } from 'node:fs/promises';
import path from 'node:path';
import { unescape } from 'node:querystring';
import { InputError } from '../../../common/errors.ts';
import type { Monitor } from '../../../common/progress.ts';
import { limits } from '../limits.ts';
import { quoted } from '../report-builder.ts';
import { fileBytes, unreadable, type Bytes } from './bytes.ts';

/** Writers keep their marks, checksums and unfinished parts under such names. */
const HIDDEN = /^(\.|_[^=]*$)/;

export interface Part {
  /** From the folder, with slashes. */
  name: string;
  path: string;
  /** The columns that its folders give, as in `year=2024/`. */
  partition: Map<string, string>;
}

function partitionOf(folders: string[]): Map<string, string> {
  const pairs = folders.map((folder) => /^([^=]+)=(.*)$/s.exec(folder)).filter((match) => match !== null);
  return new Map(
    pairs.map(([, key, value]) => [
      unescape(key!),
      value === '__HIVE_DEFAULT_PARTITION__' ? '' : unescape(value!).trim(),
    ]),
  );
}

async function isParquet(file: string): Promise<boolean> {
  const handle = await open(file).catch((error: unknown) => Promise.reject(unreadable(file, error)));
  const { buffer } = await handle.read(Buffer.alloc(4), 0, 4).finally(() => handle.close());
  return /^PAR[1E]/.test(buffer.toString('latin1'));
}

/** The parts in order, and their bytes, which begin with those of the first. */
export async function openFolder(folder: string, monitor: Monitor): Promise<{ parts: Part[]; bytes: Bytes }> {
  const title = path.basename(path.resolve(folder));
  const parts: Part[] = [];
  const files: Bytes[] = [];
  const visit = async (folders: string[]): Promise<void> => {
    if (folders.length > limits.nesting)
      throw new InputError(
        `${title} has folders nested more than ${limits.nesting} deep, which is the limit.`,
      );
    const here = path.join(folder, ...folders);
    const entries = await readdir(here, { withFileTypes: true }).catch((error: unknown) =>
      Promise.reject(unreadable(here, error)),
    );
    if (entries.some(({ name }) => name === '_delta_log' || name === '.hoodie'))
      throw new InputError(
        `${title} is a Delta or Hudi table, whose parts include rows that were deleted. Export it as plain Parquet.`,
      );
    for (const entry of entries.toSorted((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))) {
      monitor.cancel.throwIfCancelled();
      const [name, file] = [[...folders, entry.name].join('/'), path.join(here, entry.name)];
      if (HIDDEN.test(entry.name)) continue;
      if (entry.isDirectory()) {
        await visit([...folders, entry.name]);
        continue;
      }
      const bytes = await fileBytes(file, monitor);
      if (!(await isParquet(file)))
        throw new InputError(
          `${title} is a folder, and ${quoted(name)} in it is not Parquet. Choose a file in it, or a folder of Parquet parts alone.`,
        );
      if (parts.push({ name, path: file, partition: partitionOf(folders) }) > limits.archiveMembers)
        throw new InputError(`${title} holds more than ${limits.archiveMembers} files, which is the limit.`);
      files.push(bytes);
    }
  };
  await visit([]);
  const [first] = files;
  if (!first) throw new InputError(`${title} is a folder with no data in it.`);
  return { parts, bytes: { ...first, name: title, size: files.reduce((sum, { size }) => sum + size, 0) } };
}
