<script setup lang="ts">
import { computed, ref } from 'vue';
import { endpointDomains, type DatasetRecord } from '../../../electron/common/dataset.ts';
import {
  namingKeys,
  storedColumns,
  type TableOwner,
} from '../../../electron/common/datasets/table-columns.ts';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import DataTable from './DataTable.vue';
import { tableNouns } from './describe.ts';

/** More would not be read, and a table of features may have thousands. */
const USUAL_COLUMNS = 50;

const { dataset } = defineProps<{ dataset: DatasetRecord }>();

const of = ref<TableOwner>('rows');
const owners = computed(() => ['rows', ...new Set(endpointDomains(dataset.kind))] as const);
const columns = computed(() => storedColumns(dataset, of.value));
/** A table of vertices begins with their names and ids anyway. */
const usual = computed(() =>
  columns.value
    .filter(
      ({ minor, key }) => !minor && (of.value !== 'vertices' || !namingKeys(dataset, of.value).includes(key)),
    )
    .slice(0, USUAL_COLUMNS),
);
</script>

<template>
  <div class="row">
    <SegmentedChoice
      v-model="of"
      label="Table"
      :choices="owners.map((owner) => [owner, tableNouns(dataset, owner).title] as const)"
    />
    <span v-if="of === 'rows'" class="muted">As they were given, repeats included.</span>
  </div>
  <DataTable
    :key="of"
    :dataset="dataset"
    :of="of"
    :state-key="`${dataset.id}/${of}`"
    :columns="of === 'vertices' ? columns.slice(1) : columns"
    :usual="usual.map(({ key }) => key)"
    :page-size="12"
    searches-columns
  />
</template>
