<script setup lang="ts">
import { NAlert } from 'naive-ui';
import { computed } from 'vue';
import { overlaidCurves } from '../../../electron/analyses/experiments/charts.ts';
import { timeMetric } from '../../../electron/analyses/experiments/metrics.ts';
import { taskMetrics } from '../../../electron/analyses/recommenders/evaluate/metrics.ts';
import { traitsOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { champions, testCaveat } from '../../../electron/analyses/recommenders/rivals.ts';
import type { RecommenderTask } from '../../../electron/analyses/recommenders/traits.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { specOf } from '../../../electron/analyses/specs.ts';
import { changedParameters, parameterSummary } from '../../describe-run.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { resultColumn, type SortedColumn } from './columns.ts';
import MetricChoice from './MetricChoice.vue';
import RunsChart from './RunsChart.vue';
import SortedTable from './SortedTable.vue';
import { useComparison } from './store.ts';
import { usePaced } from './use-paced.ts';

/** The default slot leads the toolbar. */
const { task, liveRuns } = defineProps<{ task: RecommenderTask; liveRuns: RunRecord[] }>();
const { show } = useNavigation();
const arrangement = useComparison().arrangementOf(liveRuns[0]!.datasetId, task);

const runs = usePaced(() => liveRuns);
const { all, headline, baseline } = taskMetrics[task];
/** Each model has a loss of its own. */
const offered = all.filter(({ key, hasCurve }) => hasCurve && key !== 'loss');
const metric = computed(() => offered.find(({ key }) => key === arrangement.metric) ?? headline);
const caveat = computed(() => testCaveat(runs.value.filter(({ result }) => result)));

const curves = computed(() =>
  overlaidCurves(
    {
      runs: runs.value,
      singledOut: champions(runs.value),
      metric: metric.value,
      describe: (run) => changedParameters(run).join('\n'),
    },
    'In colour: each model’s best run on validation, or else its latest.',
  ),
);

const columns = computed((): SortedColumn<RunRecord>[] => [
  { id: 'name', title: 'Run', text: ({ name }) => name, key: ({ name }) => name },
  { id: 'model', title: 'Model', text: (run) => specOf(run)!.label, key: ({ analysis }) => analysis },
  { id: 'settings', title: 'Parameters', text: parameterSummary },
  ...[...new Set([headline, metric.value, baseline!, timeMetric])].map(resultColumn),
]);
</script>

<template>
  <div class="row">
    <slot />
    <MetricChoice :metric="metric" :offered="offered" @choose="arrangement.metric = $event" />
  </div>
  <NAlert v-if="caveat" type="warning">{{ caveat }}</NAlert>
  <RunsChart v-if="runs.some((run) => traitsOf(run).round)" :spec="curves" />
  <SortedTable
    v-model:sorting="arrangement.runOrder"
    label="Models"
    :columns="columns"
    :rows="runs"
    :fallback="{ column: headline.key, descending: headline.better === 'higher' }"
    :page-size="10"
    empty="There are no runs."
    @pick="(run: RunRecord) => show({ kind: 'run', id: run.id })"
  >
    <template #settings="{ row }"
      ><span class="settings muted">{{ parameterSummary(row) }}</span></template
    >
  </SortedTable>
</template>

<style scoped>
.settings {
  white-space: normal;
}
</style>
