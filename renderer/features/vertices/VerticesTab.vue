<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { vertexColumnsOf } from '../../../electron/analyses/graph/vertices/columns.ts';
import { type VertexColumnInfo } from '../../../electron/common/graphs/vertex-columns.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import DataTable from '../dataset/DataTable.vue';
import { analysesFor } from '../../analyses.ts';

const USUAL_ATTRIBUTES = 3;

const { dataset } = defineProps<{ dataset: DatasetRecord }>();
const project = useProject();
const { show } = useNavigation();

/** The attributes come last, since long texts would push the results out of sight. */
const columns = computed(() => {
  const all = vertexColumnsOf(dataset, project.runsOf(dataset.id));
  return [...all.filter((column) => !isAttribute(column)), ...all.filter(isAttribute)];
});
/** The degree, the main results of each analysis's latest run, and the first few attributes. */
const usual = computed(() => {
  const names = `attribute/${dataset.nameAttributes?.vertices}`;
  const main = columns.value.filter(({ minor, key }) => !minor && key !== names);
  const latest = [
    ...new Map(main.map(({ runId }) => [runId && project.run(runId)?.analysis, runId])).values(),
  ];
  return [
    ...main.filter((column) => !isAttribute(column) && latest.includes(column.runId)),
    ...main.filter(isAttribute).slice(0, USUAL_ATTRIBUTES),
  ].map(({ key }) => key);
});

function isAttribute({ source }: VertexColumnInfo): boolean {
  return source.type === 'attribute';
}
</script>

<template>
  <DataTable
    :key="dataset.id"
    :dataset="dataset"
    :state-key="dataset.id"
    :columns="columns"
    :usual="usual"
    :usual-sort="{ column: 'degree', direction: 'descending' }"
    :page-size="12"
  />
  <p class="row wrap more">
    <span class="muted">Add columns with a run:</span>
    <NButton
      v-for="{ name, label } in analysesFor(dataset).filter(({ outputs }) => outputs)"
      :key="name"
      text
      type="primary"
      @click="show({ kind: 'new-run', datasetId: dataset.id, analysis: name })"
    >
      {{ label }}
    </NButton>
  </p>
</template>

<style scoped>
.more.row {
  gap: 4px 14px;
}
</style>
