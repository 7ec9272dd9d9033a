import type { DatasetRecord } from '../../../common/dataset.ts';
import { SettingsStore } from '../settings-store.ts';
import type { Service } from './service.ts';

export const explorerService: Service<'explorer'> = ({ engine, inProject, userDataFolder }) => {
  async function add(written: Promise<DatasetRecord>): Promise<DatasetRecord> {
    const { project } = engine;
    return project.addDataset(await written);
  }

  return {
    hubs: (input) => engine.perform('queries', 'explorer.hubs', inProject(input)),
    sample: (input) => engine.perform('queries', 'explorer.sample', inProject(input)),
    values: (input) => engine.perform('queries', 'explorer.values', inProject(input)),
    // In the lane that drew the sample, which has the graph's lists at hand.
    saveSample: (input, monitor) =>
      add(engine.perform('queries', 'explorer.saveSample', inProject(input), monitor)),
    ratingsGraph: (input, monitor) =>
      add(engine.perform('files', 'explorer.ratingsGraph', inProject(input), monitor)),
    similarityGraph: (input, monitor) =>
      add(
        engine
          .perform(
            'files',
            'explorer.similarityGraph',
            inProject({ ...input, choice: new SettingsStore(userDataFolder).localChoice() }),
            monitor,
          )
          .then(({ record }) => record),
      ),
  };
};
