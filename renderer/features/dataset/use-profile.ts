import type { DatasetProfile } from '../../../electron/common/datasets/profile.ts';
import { useQuery, type Query } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';

export function useProfile(id: () => string): Query<DatasetProfile> {
  return useQuery(id, (datasetId) => api.dataset.profile({ datasetId }));
}
