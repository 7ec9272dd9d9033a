import { computed, type ComputedRef } from 'vue';
import type { ColumnInfo } from '../../../electron/common/conditions/columns.ts';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import type { TableOwner } from '../../../electron/common/datasets/table-columns.ts';
import { useCategories } from '../../components/use-categories.ts';

/** The columns, with each attribute of numbers that name groups made `categorical`. Undefined until that is known. */
export function useMarkedColumns<Column extends ColumnInfo>(
  dataset: () => DatasetRecord,
  columns: () => Column[],
  of: TableOwner = 'vertices',
): ComputedRef<Column[] | undefined> {
  const categories = useCategories(dataset, of);
  return computed(() => {
    const keys = categories.value && new Set([...categories.value].map((name) => `attribute/${name}`));
    return (
      keys && columns().map((column) => (keys.has(column.key) ? { ...column, categorical: true } : column))
    );
  });
}
