<script setup lang="ts">
import { FlaskConical } from '@lucide/vue';
import { NButton } from 'naive-ui';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { formatSeconds } from '../../../electron/common/format.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { analysesFor } from '../../analyses.ts';
import { headlineOf } from '../../../electron/analyses/results.ts';
import EmptyState from '../../components/EmptyState.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import RunStatus from '../../components/RunStatus.vue';
import { useDeferred } from '../../components/use-deferred.ts';
import { parameterSummary, formatMoment } from '../../describe-run.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';

const { dataset } = defineProps<{ dataset: DatasetRecord }>();
const project = useProject();
const { show } = useNavigation();
const runs = useDeferred(() => project.runsOf(dataset.id).toReversed());

const columns: Column<RunRecord>[] = [
  { title: 'Run', text: ({ name }) => name },
  { title: 'Parameters', text: parameterSummary },
  { title: 'Result', slot: 'result', text: headlineOf },
  { title: 'Started', text: ({ createdAt }) => formatMoment(createdAt) },
  {
    title: 'Time',
    numeric: true,
    text: ({ seconds }) => (seconds ? formatSeconds(seconds.load + seconds.compute) : ''),
  },
];
</script>

<template>
  <PagedTable
    v-if="runs?.length"
    label="Runs"
    :columns="columns"
    :rows="runs"
    @pick="show({ kind: 'run', id: $event.id })"
  >
    <template #result="{ row }">
      <RunStatus v-if="row.status !== 'done'" :status="row.status" />
    </template>
  </PagedTable>
  <EmptyState v-else-if="runs" :icon="FlaskConical" title="No runs yet">
    Choose an analysis. Its defaults give a good first result.
    <template #actions>
      <NButton
        v-for="{ name, label, summary } in analysesFor(dataset)"
        :key="name"
        :title="summary"
        @click="show({ kind: 'new-run', datasetId: dataset.id, analysis: name })"
      >
        {{ label }}
      </NButton>
    </template>
  </EmptyState>
</template>
