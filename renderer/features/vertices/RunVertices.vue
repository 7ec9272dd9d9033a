<script setup lang="ts">
import { computed } from 'vue';
import {
  columnsOfDataset,
  columnsOfRun,
  runTableQuery,
} from '../../../electron/analyses/graph/vertices/columns.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { useProject } from '../../stores/project.ts';
import DataTable from '../dataset/DataTable.vue';

const USUAL_COLUMNS = 5;

const { run } = defineProps<{ run: RunRecord }>();
const project = useProject();

const dataset = computed(() => project.dataset(run.datasetId));
const own = computed(() => columnsOfRun(run));
const usual = computed(() => [...own.value.slice(0, USUAL_COLUMNS).map(({ key }) => key), 'degree']);
</script>

<template>
  <DataTable
    v-if="dataset && own.length > 0"
    :key="run.id"
    :dataset="dataset"
    :state-key="run.id"
    :columns="[...own, ...columnsOfDataset(dataset)]"
    :usual="usual"
    :usual-sort="runTableQuery(run).sort"
    :page-size="10"
  />
</template>
