import type { DatasetProfile } from '../../common/datasets/profile.ts';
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
    async filter(request, monitor) {
      const { project } = engine;
      return project.addDataset(
        await engine.perform('files', 'dataset.filter', { ...request, project: project.snapshot() }, monitor),
      );
    },
  };
};
