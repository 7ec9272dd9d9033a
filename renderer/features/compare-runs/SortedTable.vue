<script setup lang="ts" generic="Row">
import { computed } from 'vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import type { SortedColumn } from './columns.ts';
import type { Sorting } from './store.ts';

const { columns, rows, fallback } = defineProps<{
  label: string;
  columns: SortedColumn<Row>[];
  rows: Row[];
  /** The order until the user chooses one. */
  fallback?: Sorting;
}>();
const chosen = defineModel<Sorting>('sorting');

const collator = new Intl.Collator('en', { numeric: true });
const sorting = computed(() =>
  columns.some(({ id }) => id === chosen.value?.column) ? chosen.value : fallback,
);

const sorted = computed(() => {
  const keyOf = columns.find(({ id }) => id === sorting.value?.column)?.key;
  if (!keyOf) return rows;
  const sign = sorting.value!.descending ? -1 : 1;
  return rows
    .map((row) => ({ row, key: keyOf(row) }))
    .sort(({ key: a }, { key: b }) => {
      // Rows with no value come last either way.
      if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
      return (
        sign *
        (typeof a === 'number' && typeof b === 'number' ? a - b : collator.compare(String(a), String(b)))
      );
    })
    .map(({ row }) => row);
});

const shown = computed(() =>
  columns.map((column): Column<Row> => {
    const now = column.id === sorting.value?.column ? sorting.value : undefined;
    const next = { column: column.id, descending: now ? !now.descending : !!column.highestFirst };
    return {
      ...column,
      sorted: now && (now.descending ? 'descending' : 'ascending'),
      sort: column.key && (() => (chosen.value = next)),
    };
  }),
);
</script>

<template>
  <PagedTable class="sorted" :label="label" :columns="shown" :rows="sorted" :source="sorting">
    <template #cell="{ row, column }">
      <slot :name="(column as SortedColumn<Row>).id" :row="row">{{ column.text(row) }}</slot>
    </template>
  </PagedTable>
</template>

<style scoped>
.sorted :deep(:is(th, td)) {
  padding-inline: 10px;
  white-space: nowrap;
}
</style>
