import { editAttributes } from '../../datasets/edit-attributes.ts';
import type { Service } from './service.ts';

export const attributesService: Service<'attributes'> = ({ engine, inProject }) => ({
  page: (request) => engine.perform('queries', 'attributes.page', inProject(request)),
  edit: ({ datasetId, edits }, monitor) => editAttributes(engine, datasetId, edits, monitor),
});
