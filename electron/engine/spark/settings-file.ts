import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { checkSettings, sparkSettingsSchema, type SparkSettings } from '../../common/spark/settings.ts';
import { explainFileError } from '../project/file/file-errors.ts';

// Apart from the app's other settings, all of which the page may change as it likes.
const FILE = 'spark.json';

export function readSparkSettings(userDataFolder: string): SparkSettings {
  try {
    return sparkSettingsSchema.parse(JSON.parse(readFileSync(path.join(userDataFolder, FILE), 'utf8')));
  } catch {
    return { conf: [] };
  }
}

export function writeSparkSettings(userDataFolder: string, settings: SparkSettings): void {
  checkSettings(settings);
  const file = path.join(userDataFolder, FILE);
  try {
    mkdirSync(userDataFolder, { recursive: true });
    writeFileSync(`${file}.new`, JSON.stringify(settings, null, 2));
    renameSync(`${file}.new`, file);
  } catch (error) {
    throw explainFileError(error, 'Could not save the Spark settings');
  }
}
