import path from 'node:path';
import { checkSettings, sparkSettingsSchema, type SparkSettings } from '../../common/spark/settings.ts';
import { explainFileError } from '../../system/file-errors.ts';
import { readJsonFile, writeJsonFile } from '../../system/json-file.ts';

// Apart from the app's other settings, all of which the page may change as it likes.
const FILE = 'spark.json';

export function readSparkSettings(userDataFolder: string): SparkSettings {
  return sparkSettingsSchema.safeParse(readJsonFile(path.join(userDataFolder, FILE))).data ?? { conf: [] };
}

export function writeSparkSettings(userDataFolder: string, settings: SparkSettings): void {
  checkSettings(settings);
  try {
    writeJsonFile(path.join(userDataFolder, FILE), settings);
  } catch (error) {
    throw explainFileError(error, 'Could not save the Spark settings');
  }
}
