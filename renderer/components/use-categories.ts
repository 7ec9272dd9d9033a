import { computed, type ComputedRef } from 'vue';
import type { AttributeRecord, DatasetRecord } from '../../electron/common/dataset.ts';
import { api } from '../rpc.ts';
import { useQuery } from './use-query.ts';

/** The names of the attributes whose values name groups. Undefined until the engine has looked at their data. */
export function useCategories(
  dataset: () => DatasetRecord,
  owner: AttributeRecord['owner'],
): ComputedRef<ReadonlySet<string> | undefined> {
  const { answer, failure } = useQuery(
    () => [dataset().id, dataset().attributes],
    () => api.dataset.categories({ datasetId: dataset().id, owner }),
  );
  return computed(() => (answer.value || failure.value) && new Set(answer.value));
}
