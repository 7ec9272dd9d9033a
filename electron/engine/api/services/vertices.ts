import { countOf } from '../../../common/dataset.ts';
import { datasetIn } from '../../project/contents.ts';
import { chooseTableFile } from './choose-output.ts';
import type { Service } from './service.ts';

export const verticesService: Service<'vertices'> = ({ engine, inProject, dialogs }) => ({
  page: (input) => engine.perform('queries', 'vertices.page', inProject(input)),

  async export(input, monitor) {
    const dataset = datasetIn(engine.project.contents, input.datasetId);
    const file = await chooseTableFile(
      dialogs,
      'Export vertices',
      `${dataset.name} vertices`,
      countOf(dataset, 'vertices'),
    );
    if (!file) return null;
    return engine.perform('files', 'vertices.export', inProject({ ...input, file }), monitor);
  },
});
