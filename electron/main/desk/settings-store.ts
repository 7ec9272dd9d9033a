import path from 'node:path';
import { localChoice } from '../../analyses/executors.ts';
import type { BackendChoice } from '../../common/backend/device.ts';
import { defaultSettings, settingsSchema, type Settings } from '../../common/settings.ts';
import { explainFileError } from '../../system/file-errors.ts';
import { readJsonFile, writeJsonFile } from '../../system/json-file.ts';

export function saveSettings(file: string, settings: object, what: string): void {
  try {
    writeJsonFile(file, settings);
  } catch (error) {
    throw explainFileError(error, `Could not save ${what}`);
  }
}

/** `settings.json` in the user-data folder. A setting that is missing or damaged takes its default. */
export class SettingsStore {
  readonly #file: string;

  constructor(userDataFolder: string) {
    this.#file = path.join(userDataFolder, 'settings.json');
  }

  read(): Settings {
    const stored = this.#stored();
    const valid = Object.entries(settingsSchema.shape).flatMap(([name, schema]) => {
      const { data } = schema.safeParse(stored[name]);
      return data === undefined ? [] : [[name, data] as const];
    });
    return { ...defaultSettings, ...Object.fromEntries(valid) };
  }

  /** For heavy work that is not a run. */
  localChoice(): BackendChoice {
    return localChoice(this.read().choice);
  }

  /** Replaces the settings that are given, and keeps those that this version does not know. */
  change(changes: Partial<Settings>): void {
    saveSettings(this.#file, { ...this.#stored(), ...changes }, 'the settings');
  }

  #stored(): Record<string, unknown> {
    return { ...(readJsonFile(this.#file) as object) };
  }
}
