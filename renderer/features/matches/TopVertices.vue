<script setup lang="ts">
import { ChartBar } from '@lucide/vue';
import { NAlert, NButton } from 'naive-ui';
import { computed } from 'vue';
import { formatShare } from '../../../electron/analyses/mining/census-charts.ts';
import { participationChart } from '../../../electron/analyses/mining/match/charts.ts';
import { formatCount, formatQuantity } from '../../../electron/common/format.ts';
import type { Participant } from '../../../electron/analyses/mining/match/pages.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import ChartCard from '../../components/ChartCard.vue';
import EmptyState from '../../components/EmptyState.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import TaskProgress from '../../components/TaskProgress.vue';
import { useQuery } from '../../components/use-query.ts';
import { once } from '../../once.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useRuns } from '../../stores/runs.ts';
import { listMatches, queryOf } from './match-runs.ts';

const { run } = defineProps<{ run: RunRecord }>();

const MOST_LISTED = 1000;
const query = queryOf(run)!;
const { answer, failure } = useQuery(
  () => run.id,
  async (runId) =>
    run.parameters.participation ? api.mining.participation({ runId, limit: MOST_LISTED }) : undefined,
);

const columns = computed((): Column<Participant>[] => {
  const { top } = answer.value!;
  return [
    { title: 'Vertex', text: ({ id, name }) => (name === id ? id : `${name} (${id})`) },
    ...(top.some(({ label }) => label !== undefined)
      ? [{ title: 'Label', text: ({ label }: Participant) => label ?? '' }]
      : []),
    { title: 'Subgraphs', numeric: true, text: ({ count }) => formatCount(count) },
    {
      title: 'Share',
      numeric: true,
      text: ({ count }) => formatShare(count, run.result!.subgraphs as string),
    },
  ];
});
const note = computed(() => {
  const { top, vertices } = answer.value!;
  const rest = vertices > top.length ? ` The top ${formatCount(top.length)} are listed; Export has all.` : '';
  const offer = query.anchor === undefined ? ' Choose one to see its matches.' : '';
  return `${formatQuantity(vertices, 'vertex takes', 'vertices take')} part.${rest}${offer}`;
});

/** A query has one anchor at most. */
const pick =
  query.anchor === undefined
    ? ({ id, count }: Participant) => listMatches(run.datasetId, { ...query, anchor: id }, count)
    : undefined;

async function countAgain(): Promise<void> {
  const [id] = await useRuns().start(run.datasetId, 'match', [{ ...query, participation: true }]);
  useNavigation().show({ kind: 'run', id: id!, tab: 'vertices' });
}
</script>

<template>
  <EmptyState v-if="!run.parameters.participation" :icon="ChartBar" title="This run kept only the total">
    Counting for each vertex shows which ones take part most. It takes longer than the total alone.
    <template #actions
      ><NButton type="primary" @click="once(`count ${run.id}`, countAgain)"
        >Count for each vertex</NButton
      ></template
    >
  </EmptyState>
  <NAlert v-else-if="failure" type="error">{{ failure.message }}</NAlert>
  <TaskProgress v-else-if="!answer" class="card" :progress="{ stage: 'Ranking the vertices' }" />
  <template v-else>
    <p class="muted">{{ note }}</p>
    <div class="columns">
      <ChartCard
        :spec="participationChart(answer.top)"
        :height="400"
        @pick="pick?.(answer.top[$event.dataIndex]!)"
      />
      <PagedTable
        label="Subgraphs at each vertex"
        :columns="columns"
        :rows="answer.top"
        :page-size="12"
        :on-pick="pick"
      />
    </div>
  </template>
</template>
