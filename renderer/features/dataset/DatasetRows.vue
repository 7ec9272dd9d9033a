<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue';
import {
  endpointDomains,
  type AttributeRecord,
  type DatasetRecord,
} from '../../../electron/common/dataset.ts';
import type { DatasetPage } from '../../../electron/common/datasets/profile.ts';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import { api } from '../../rpc.ts';

const { dataset } = defineProps<{ dataset: DatasetRecord }>();

const of = ref<AttributeRecord['owner']>('rows');
const titles = computed(() => ({
  rows: dataset.kind === 'graph' ? 'Edges' : 'Ratings',
  users: 'Users',
  items: 'Items',
  vertices: 'Vertices',
}));
const owners = computed(() => ['rows', ...new Set(endpointDomains(dataset.kind))] as const);
const columns = shallowRef<Column<string[]>[]>([]);

async function fetchRows(start: number, count: number): Promise<DatasetPage> {
  const asked = of.value;
  const page = await api.dataset.page({ datasetId: dataset.id, of: asked, start, count });
  if (asked === of.value)
    columns.value = page.columns.map((column, at) => ({ ...column, text: (row) => row[at] ?? '' }));
  return page;
}
</script>

<template>
  <div class="row">
    <SegmentedChoice
      v-model="of"
      label="Table"
      :choices="owners.map((owner) => [owner, titles[owner]] as const)"
    />
    <span class="muted">{{
      of === 'rows' ? 'As they were given, repeats included.' : 'In the order in which they first appear.'
    }}</span>
  </div>
  <PagedTable :label="titles[of]" :columns="columns" :rows="fetchRows" :source="of" :page-size="14" />
</template>
