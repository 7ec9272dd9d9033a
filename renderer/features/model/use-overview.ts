import { useQuery, type Query } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';

export function useOverview(runId: () => string): Query<Awaited<ReturnType<typeof api.model.overview>>> {
  return useQuery(runId, (id) => api.model.overview({ runId: id }));
}
