import { editAttributes } from '../datasets/edit-attributes.ts';
import { datasetIn } from '../project/contents.ts';
import type { Service } from './service.ts';

export const attributesService: Service<'attributes'> = ({ engine, inProject }) => ({
  page: (request) => engine.perform('queries', 'attributes.page', inProject(request)),
  edit: ({ datasetId, edits }, monitor) => editAttributes(engine, datasetId, edits, monitor),
  showIds({ datasetId, domain }) {
    const names = Object.entries(datasetIn(engine.project.contents, datasetId).nameAttributes ?? {});
    const nameAttributes = Object.fromEntries(names.filter(([other]) => other !== domain));
    engine.project.editDataset(datasetId, { nameAttributes }, { label: `Show the ${domain} by their ids` });
  },
});
