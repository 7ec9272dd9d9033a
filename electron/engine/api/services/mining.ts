import { datasetIn, runIn } from '../../project/contents.ts';
import { chooseTableFile } from './choose-output.ts';
import type { Service } from './service.ts';

export const miningService: Service<'mining'> = ({ engine, inProject, dialogs }) => {
  return {
    matches: (input, monitor) => engine.perform('queries', 'mining.matches', inProject(input), monitor),
    neighbourhood: (input) => engine.perform('queries', 'mining.neighbourhood', inProject(input)),
    labels: (input) => engine.perform('queries', 'mining.labels', inProject(input)),
    findVertices: (input) => engine.perform('queries', 'mining.findVertices', inProject(input)),

    participation(input) {
      const run = runIn(engine.project.contents, input.runId);
      return engine.perform(
        'queries',
        'mining.participation',
        inProject({ ...input, datasetId: run.datasetId }),
      );
    },

    async exportMatches({ total = Infinity, ...input }, monitor) {
      const dataset = datasetIn(engine.project.contents, input.datasetId);
      const rows = Math.min(total, input.limit ?? Infinity);
      const file = await chooseTableFile(dialogs, 'Export matches', `${dataset.name} matches`, rows);
      return file
        ? engine.perform(
            'files',
            'mining.exportMatches',
            inProject({ ...input, file, withNames: true }),
            monitor,
          )
        : null;
    },
  };
};
