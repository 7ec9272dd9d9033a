import { InputError } from '../../common/errors.ts';
import { tableFilters } from '../export/write-table.ts';
import { chooseOutput, fileNameFor } from './choose-output.ts';
import type { Service } from './service.ts';

export const verticesService: Service<'vertices'> = ({ engine, dialogs }) => ({
  page: (input) =>
    engine.perform('queries', 'vertices.page', { ...input, project: engine.project.snapshot() }),

  async export(input, monitor) {
    const dataset = engine.project.contents.datasets.find(({ id }) => id === input.datasetId);
    if (!dataset) throw new InputError('That dataset is no longer in the project.');
    const file = await chooseOutput(dialogs, {
      title: 'Export vertices',
      defaultPath: fileNameFor(`${dataset.name} vertices`, 'csv'),
      filters: tableFilters,
    });
    if (!file) return null;
    const request = { ...input, file, project: engine.project.snapshot() };
    return { file, rows: await engine.perform('files', 'vertices.export', request, monitor) };
  },
});
