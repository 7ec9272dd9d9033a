<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { graphDescriptors } from '../../../electron/common/descriptors/graph.ts';
import { vertexColumnsOf } from '../../../electron/common/vertex-columns.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import VertexTable from './VertexTable.vue';

const USUAL_ATTRIBUTES = 3;
const USUAL_RUNS = 4;

const { dataset } = defineProps<{ dataset: DatasetRecord }>();
const project = useProject();
const { show } = useNavigation();

const columns = computed(() => vertexColumnsOf(dataset, project.runsOf(dataset.id)));
/** The degree, the first few attributes, and the main results of the latest runs. */
const usual = computed(() => {
  const main = columns.value.filter(
    ({ minor, key }) => !minor && key !== `attribute/${dataset.nameAttributes?.vertices}`,
  );
  const runs = [...new Set(main.flatMap(({ runId }) => runId ?? []))].slice(-USUAL_RUNS);
  return [
    ...main.filter(({ source }) => source.type === 'degree'),
    ...main.filter(({ source }) => source.type === 'attribute').slice(0, USUAL_ATTRIBUTES),
    ...main.filter(({ runId }) => runId !== undefined && runs.includes(runId)),
  ].map(({ key }) => key);
});
</script>

<template>
  <VertexTable
    :key="dataset.id"
    :dataset="dataset"
    :state-key="dataset.id"
    :columns="columns"
    :usual="usual"
    :usual-sort="{ column: 'degree', direction: 'descending' }"
    :page-size="12"
  />
  <p class="row more">
    <span class="muted">Add columns with a run:</span>
    <NButton
      v-for="{ name, title } in graphDescriptors"
      :key="name"
      text
      type="primary"
      @click="show({ kind: 'new-run', datasetId: dataset.id, analysis: name })"
    >
      {{ title }}
    </NButton>
  </p>
</template>

<style scoped>
.more.row {
  gap: 14px;
}
</style>
