// No call takes a program's path: it comes from the system's dialog alone. Changes answer with the settings as they stand.
import path from 'node:path';
import { z } from 'zod';
import { specNamed } from '../../analyses/specs.ts';
import { InputError } from '../../common/errors.ts';
import {
  checkSettings,
  clusterSettingsSchema,
  weightyChanges,
  sparkSettingsSchema,
  type SparkSettings,
} from '../../common/spark/settings.ts';
import { ofDataset } from '../../engine/api/call.ts';
import { runShape } from '../../engine/api/calls/runs.ts';
import { isProgram } from '../../engine/runs/spark/program.ts';
import { readJsonFile } from '../../system/json-file.ts';
import { deskCall, deskJob, agrees, type Desk } from './desktop.ts';
import { saveSettings } from './settings-store.ts';

/** What a message box shows in full. */
const MOST_CONFIRMED = { lines: 15, characters: 1500 };

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- The calls declare their own types.
export function sparkDialogs({ api, dialogs, userDataFolder }: Desk) {
  // Apart from the app's other settings, all of which the page may change as it likes.
  const settingsFile = path.join(userDataFolder, 'spark.json');
  void api.spark.use(sparkSettingsSchema.safeParse(readJsonFile(settingsFile)).data ?? { conf: [] });

  async function change(changes: Partial<SparkSettings>): Promise<SparkSettings> {
    const next = { ...(await api.spark.settings()), ...changes };
    checkSettings(next);
    saveSettings(settingsFile, next, 'the Spark settings');
    return api.spark.use(next);
  }

  async function confirmed(changes: string[]): Promise<boolean> {
    if (changes.length > MOST_CONFIRMED.lines || changes.join('').length > MOST_CONFIRMED.characters)
      throw new InputError(
        'That is more than can be confirmed at once. Save a few settings at a time, or put them in spark-defaults.conf.',
      );
    const detail = `They decide which programs Spark runs and where your data is sent.\n\n${changes.join('\n')}`;
    return agrees(dialogs, 'Use them', { type: 'question', message: 'Use these Spark settings?', detail });
  }

  return {
    chooseProgram: deskCall(z.void(), async () => {
      const [program] = await dialogs.open({ title: 'Choose the spark-submit program' });
      if (program === undefined) return api.spark.settings();
      if (!isProgram(program)) throw new InputError(`${program} is not a program that can be run.`);
      return change({ program });
    }),
    forgetProgram: deskCall(z.void(), () => change({ program: undefined })),
    /** Anything but the size of a job must be confirmed in the system's dialog. */
    configure: deskCall(clusterSettingsSchema, async ({ master, conf }) => {
      checkSettings({ master, conf });
      const weighty = weightyChanges(await api.spark.settings(), { master, conf });
      return weighty.length === 0 || (await confirmed(weighty))
        ? change({ master, conf })
        : api.spark.settings();
    }),
    /** Asks for a folder, and returns it; null if the user backs out. */
    exportJob: deskJob('Exporting the Spark job', z.object(runShape), async (request, monitor) => {
      const defaultPath = `${specNamed(request.analysis).name}-job`;
      const folder = await dialogs.save({ title: 'Name a new folder for the Spark job', defaultPath });
      if (folder) await api.spark.exportJob({ ...request, folder }, monitor);
      return folder ?? null;
    }),
    /** Asks for a job's result, and returns the id of its run; null if the user backs out. */
    importResult: deskJob('Importing the Spark result', ofDataset, async ({ datasetId }, monitor) => {
      const filters = [{ name: 'Spark results', extensions: ['zip'] }];
      const [file] = await dialogs.open({ title: "Choose a Spark job's result.zip", filters });
      return file === undefined ? null : (await api.spark.importResult({ datasetId, file }, monitor)).id;
    }),
  };
}
