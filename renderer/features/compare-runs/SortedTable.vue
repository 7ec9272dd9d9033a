<script setup lang="ts" generic="Row">
import { computed } from 'vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import SortHeading from '../../components/SortHeading.vue';
import type { SortedColumn } from './columns.ts';
import type { Sorting } from './store.ts';

const { columns, rows, fallback } = defineProps<{
  label: string;
  columns: SortedColumn<Row>[];
  rows: Row[];
  pageSize: number;
  empty: string;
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
  columns.map((column): SortedColumn<Row> => {
    const direction = sorting.value?.descending ? 'descending' : 'ascending';
    return { ...column, sorted: column.id === sorting.value?.column ? direction : undefined };
  }),
);
const own = (column: Column<Row>): SortedColumn<Row> => column as SortedColumn<Row>;

function sortBy({ id, sorted: now, highestFirst }: SortedColumn<Row>): void {
  chosen.value = { column: id, descending: now ? now === 'ascending' : !!highestFirst };
}
</script>

<template>
  <PagedTable
    class="sorted"
    :label="label"
    :columns="shown"
    :rows="sorted"
    :source="sorting"
    :page-size="pageSize"
    :empty="empty"
  >
    <template #heading="{ column }">
      <SortHeading
        v-if="own(column).key"
        :column="column"
        :help="own(column).help"
        @click="sortBy(own(column))"
      />
      <template v-else>{{ column.title }}</template>
    </template>
    <template #cell="{ row, column }">
      <slot :name="own(column).id" :row="row">{{ column.text(row) }}</slot>
    </template>
  </PagedTable>
</template>

<style scoped>
.sorted :deep(:is(th, td)) {
  padding-inline: 10px;
  white-space: nowrap;
}
</style>
