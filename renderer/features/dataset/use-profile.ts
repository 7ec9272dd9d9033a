import type { DatasetProfile } from '../../../electron/common/datasets/profile.ts';
import { useQuery, type Query } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import { useProject } from '../../stores/project.ts';

export function useProfile(id: () => string): Query<DatasetProfile> {
  return useQuery(
    () => ({ datasetId: id(), words: useProject().dataset(id())?.words }),
    ({ datasetId }) => api.dataset.profile({ datasetId }),
  );
}
