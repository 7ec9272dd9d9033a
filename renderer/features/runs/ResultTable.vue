<script setup lang="ts">
import { computed } from 'vue';
import type { ResultTable } from '../../../electron/analyses/spec.ts';
import { readableTable } from '../../../electron/common/project/result-tables.ts';
import PagedTable, { type Column } from '../../components/PagedTable.vue';

const { table } = defineProps<{ table: ResultTable }>();

const readable = computed(() => readableTable(table));
const columns = computed(() =>
  table.columns.map(({ type }, at): Column<string[]> => ({
    title: readable.value.headings[at]!,
    numeric: at > 0 && type !== 'text',
    text: (row) => row[at]!,
  })),
);
</script>

<template>
  <PagedTable :label="table.title" :columns="columns" :rows="readable.texts" :page-size="12" />
  <p v-if="table.note" class="muted">{{ table.note }}</p>
</template>
