import { InputError } from '../../common/errors.ts';
import { tableFilters } from '../export/write-table.ts';
import type { ProjectSnapshot } from '../project/working/layout.ts';
import { chooseOutput, fileNameFor } from './choose-output.ts';
import type { Service } from './service.ts';

export const miningService: Service<'mining'> = ({ engine, dialogs }) => {
  const inProject = <Input>(input: Input): Input & { project: ProjectSnapshot } => ({
    ...input,
    project: engine.project.snapshot(),
  });

  return {
    matches: (input, monitor) => engine.perform('queries', 'mining.matches', inProject(input), monitor),
    neighbourhood: (input) => engine.perform('queries', 'mining.neighbourhood', inProject(input)),
    labels: (input) => engine.perform('queries', 'mining.labels', inProject(input)),
    findVertices: (input) => engine.perform('queries', 'mining.findVertices', inProject(input)),

    participation(input) {
      const run = engine.project.contents.runs.find(({ id }) => id === input.runId);
      if (!run) throw new InputError('That run is no longer in the project.');
      return engine.perform(
        'queries',
        'mining.participation',
        inProject({ ...input, datasetId: run.datasetId }),
      );
    },

    async exportMatches(input, monitor) {
      const dataset = engine.project.contents.datasets.find(({ id }) => id === input.datasetId);
      if (!dataset) throw new InputError('That dataset is no longer in the project.');
      const file = await chooseOutput(dialogs, {
        title: 'Export matches',
        defaultPath: fileNameFor(`${dataset.name} matches`, 'csv'),
        filters: tableFilters,
      });
      if (!file) return null;
      const { rows } = await engine.perform(
        'files',
        'mining.exportMatches',
        inProject({ ...input, file }),
        monitor,
      );
      return { file, rows };
    },
  };
};
