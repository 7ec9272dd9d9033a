import { computed, type ComputedRef } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import type { VertexColumnInfo } from '../../../electron/common/graphs/vertex-columns.ts';
import { useCategories } from '../../components/use-categories.ts';

/** The columns, with each attribute of numbers that name groups made `categorical`. Undefined until that is known. */
export function useMarkedColumns(
  dataset: () => DatasetRecord,
  columns: () => VertexColumnInfo[],
): ComputedRef<VertexColumnInfo[] | undefined> {
  const categories = useCategories(dataset, 'vertices');
  return computed(() => {
    const names = categories.value;
    return (
      names &&
      columns().map((column) =>
        column.source.type === 'attribute' && names.has(column.source.attribute)
          ? { ...column, categorical: true }
          : column,
      )
    );
  });
}
