<script setup lang="ts">
import type { GraphVertex } from '../../electron/common/graphs/vertex-columns.ts';
import { api } from '../rpc.ts';
import SearchBox from './controls/SearchBox.vue';

const SHOWN = 8;

const { datasetId } = defineProps<{ datasetId: string; label: string }>();
defineEmits<{ pick: [found: GraphVertex] }>();

/** With nothing typed, it offers those with the most neighbours. */
async function find(text: string): Promise<GraphVertex[]> {
  if (text.trim() !== '') return api.mining.findVertices({ datasetId, text, limit: SHOWN });
  const query = { columns: [], sort: { column: 'degree', direction: 'descending' as const } };
  return (await api.table.page({ datasetId, query, start: 0, count: SHOWN })).rows;
}
</script>

<template>
  <SearchBox
    :label="label"
    noun="vertex"
    :find="find"
    :details-of="({ id, name }) => (id === name ? '' : `id ${id}`)"
    @pick="$emit('pick', $event)"
  />
</template>
