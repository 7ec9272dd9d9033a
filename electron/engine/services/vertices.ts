import { tableFilters } from '../export/write-table.ts';
import { datasetIn } from '../project/contents.ts';
import { chooseOutput, fileNameFor } from './choose-output.ts';
import type { Service } from './service.ts';

export const verticesService: Service<'vertices'> = ({ engine, inProject, dialogs }) => ({
  page: (input) => engine.perform('queries', 'vertices.page', inProject(input)),

  async export(input, monitor) {
    const dataset = datasetIn(engine.project.contents, input.datasetId);
    const file = await chooseOutput(dialogs, {
      title: 'Export vertices',
      defaultPath: fileNameFor(`${dataset.name} vertices`, 'csv'),
      filters: tableFilters,
    });
    if (!file) return null;
    const request = inProject({ ...input, file });
    return { file, rows: await engine.perform('files', 'vertices.export', request, monitor) };
  },
});
