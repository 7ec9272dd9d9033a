import type { DatasetProfile } from '../../../common/datasets/profile.ts';
import { InputError } from '../../../common/errors.ts';
import { datasetIn } from '../../project/contents.ts';
import type { Service } from './service.ts';

export const datasetService: Service<'dataset'> = ({ engine, inProject }) => {
  // Datasets never change, so each is profiled once.
  const profiles = new Map<string, Promise<DatasetProfile>>();
  return {
    profile({ datasetId }) {
      if (!profiles.has(datasetId)) {
        const profile = engine.perform('queries', 'dataset.profile', inProject({ datasetId }));
        profile.catch(() => profiles.delete(datasetId));
        profiles.set(datasetId, profile);
      }
      return profiles.get(datasetId)!;
    },
    page: (request) => engine.perform('queries', 'dataset.page', inProject(request)),
    categories: (request) => engine.perform('queries', 'dataset.categories', inProject(request)),
    markCategory({ datasetId, owner, name, category }) {
      const { attributes, name: datasetName } = datasetIn(engine.project.contents, datasetId);
      const at = attributes.findIndex((one) => one.owner === owner && one.name === name);
      if (attributes[at]?.type !== 'number')
        throw new InputError(`${datasetName} has no attribute of numbers called "${name}".`);
      engine.project.editDataset(
        datasetId,
        { attributes: attributes.with(at, { ...attributes[at], category }) },
        { label: `Change how "${name}" is read` },
      );
    },
    async setDirection(request, monitor) {
      const { project } = engine;
      const { id, name } = datasetIn(project.contents, request.datasetId);
      const made = await engine.perform('files', 'dataset.withDirection', inProject(request), monitor);
      if (project.contents.runs.some(({ datasetId }) => datasetId === id)) return project.addDataset(made);
      project.delete([id]);
      return project.addDataset({ ...made, name });
    },
    async filter(request, monitor) {
      const { project } = engine;
      return project.addDataset(
        await engine.perform('files', 'dataset.filter', { ...request, project: project.snapshot() }, monitor),
      );
    },
  };
};
