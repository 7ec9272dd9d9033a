import { specNamed } from '../../../analyses/specs.ts';
import { InputError } from '../../../common/errors.ts';
import { checkSettings, weightyChanges, type SparkSettings } from '../../../common/spark/settings.ts';
import { exportByHand, importByHand } from '../../runs/spark/by-hand.ts';
import { writeLocationDataset } from '../../runs/spark/location-dataset.ts';
import { isProgram } from '../../runs/spark/program.ts';
import { readSparkSettings, writeSparkSettings } from '../../runs/spark/settings-file.ts';
import type { Service } from './service.ts';

/** What a message box shows in full. */
const MOST_CONFIRMED = { lines: 15, characters: 1500 };

export const sparkService: Service<'spark'> = ({ engine, dialogs, userDataFolder }) => {
  engine.spark = readSparkSettings(userDataFolder);

  function change(changes: Partial<SparkSettings>): SparkSettings {
    const next = { ...engine.spark, ...changes };
    writeSparkSettings(userDataFolder, next);
    return (engine.spark = next);
  }

  async function confirmed(changes: string[]): Promise<boolean> {
    if (changes.length > MOST_CONFIRMED.lines || changes.join('').length > MOST_CONFIRMED.characters)
      throw new InputError(
        'That is more than can be confirmed at once. Save a few settings at a time, or put them in spark-defaults.conf.',
      );
    const pressed = await dialogs.message({
      type: 'question',
      message: 'Use these Spark settings?',
      detail: `They decide which programs Spark runs and where your data is sent.\n\n${changes.join('\n')}`,
      buttons: ['Cancel', 'Use them'],
      cancelId: 0,
    });
    return pressed === 1;
  }

  return {
    settings: () => engine.spark,
    async chooseProgram() {
      const [program] = await dialogs.open({ title: 'Choose the spark-submit program' });
      if (program === undefined) return engine.spark;
      if (!isProgram(program)) throw new InputError(`${program} is not a program that can be run.`);
      return change({ program });
    },
    forgetProgram: () => change({ program: undefined }),
    async configure({ master, conf }) {
      checkSettings({ master, conf });
      const weighty = weightyChanges(engine.spark, { master, conf });
      return weighty.length === 0 || (await confirmed(weighty)) ? change({ master, conf }) : engine.spark;
    },
    async addLocation(request) {
      const { project } = engine;
      return project.addDataset(await writeLocationDataset(project.folder, request)).id;
    },
    async exportJob(request, monitor) {
      const defaultPath = `${specNamed(request.analysis).name}-job`;
      const folder = await dialogs.save({ title: 'Name a new folder for the Spark job', defaultPath });
      if (folder) await exportByHand(engine, request, folder, monitor);
      return folder ?? null;
    },
    async importResult({ datasetId }, monitor) {
      const filters = [{ name: 'Spark results', extensions: ['zip'] }];
      const [file] = await dialogs.open({ title: "Choose a Spark job's result.zip", filters });
      if (file === undefined) return null;
      const request = await engine.perform('files', 'spark.requestOf', file, monitor);
      return (await importByHand(engine, { ...request, datasetId }, file, monitor)).id;
    },
  };
};
