import { accessSync, constants, statSync } from 'node:fs';
import path from 'node:path';
import type { Availability } from '../../../common/backend/device.ts';
import type { SparkSettings } from '../../../common/spark/settings.ts';

const PROGRAM = 'spark-submit';

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** The one that was chosen, else that of WEFT_SPARK_SUBMIT, of SPARK_HOME, or on the PATH. */
export function findProgram({ program }: SparkSettings): { file: string } | { problem: string } {
  const { WEFT_SPARK_SUBMIT, SPARK_HOME, PATH = '' } = process.env;
  if (process.platform === 'win32')
    return {
      problem: 'On Windows, spark-submit starts only through a shell. Export the job and submit it by hand',
    };
  const named = program ?? WEFT_SPARK_SUBMIT;
  if (named)
    return isProgram(named)
      ? { file: path.resolve(named) }
      : { problem: `${named} is not a program that can be run` };
  const folders = [...(SPARK_HOME ? [path.join(SPARK_HOME, 'bin')] : []), ...PATH.split(path.delimiter)];
  const file = folders
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, PROGRAM))
    .find(isProgram);
  return file ? { file } : { problem: `${PROGRAM} was not found in SPARK_HOME or on the PATH` };
}

/** Starts nothing, so it says only that there is a program to try. */
export function sparkAvailability(settings: SparkSettings): Availability {
  const found = findProgram(settings);
  if ('problem' in found) return { name: 'spark', available: false, reason: found.problem, device: null };
  const device = `${settings.master ?? 'default master'}, through ${found.file}`;
  return { name: 'spark', available: true, reason: null, device };
}
