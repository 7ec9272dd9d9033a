<script setup lang="ts">
import { NAlert } from 'naive-ui';
import { computed } from 'vue';
import { overlaidCurves } from '../../../electron/analyses/experiments/charts.ts';
import { costOf, numberOf, timeMetric } from '../../../electron/analyses/experiments/metrics.ts';
import { listQualityChart } from '../../../electron/analyses/recommenders/charts/list-quality.ts';
import type { Standing } from '../../../electron/analyses/recommenders/compare/answers.ts';
import type { ImplicitResult } from '../../../electron/analyses/recommenders/evaluate/results.ts';
import {
  formatRange,
  formatSigned,
  verdictWords,
} from '../../../electron/analyses/recommenders/evaluate/verdict.ts';
import { taskMetrics } from '../../../electron/analyses/recommenders/evaluate/metrics.ts';
import { traitsOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { champions, testCaveat } from '../../../electron/analyses/recommenders/rivals.ts';
import type { RecommenderTask } from '../../../electron/analyses/recommenders/traits.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { useQuery } from '../../components/use-query.ts';
import { changedParameters, parameterSummary } from '../../describe-run.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { resultColumn, type SortedColumn } from './columns.ts';
import HeadToHead from './HeadToHead.vue';
import MetricChoice from './MetricChoice.vue';
import RunsChart from './RunsChart.vue';
import SortedTable from './SortedTable.vue';
import { useComparison } from './store.ts';
import { usePaced } from './use-paced.ts';

const MOST_CHARTED = 12;
const MOST_PAIRED = 50;

/** The default slot leads the toolbar. */
const { task, liveRuns } = defineProps<{ task: RecommenderTask; liveRuns: RunRecord[] }>();
const { show } = useNavigation();
const arrangement = useComparison().arrangementOf(liveRuns[0]!.datasetId, task);

const runs = usePaced(() => liveRuns);
const { all, headline, baseline } = taskMetrics[task];
/** Each model has a loss of its own. */
const offered = all.filter(({ key, hasCurve }) => hasCurve && key !== 'loss');
const metric = computed(() => offered.find(({ key }) => key === arrangement.metric) ?? headline);
const caveat = computed(() =>
  testCaveat(runs.value.filter(({ result, datasetId }) => result && datasetId === liveRuns[0]!.datasetId)),
);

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

const tested = computed(() =>
  runs.value
    .filter((run) => numberOf(headline, run) !== undefined)
    .sort((a, b) => costOf(headline, numberOf(headline, a)!) - costOf(headline, numberOf(headline, b)!)),
);
const quality = computed(() => listQualityChart(tested.value.slice(0, MOST_CHARTED)));

const { answer: standings } = useQuery(
  () => tested.value.slice(0, MOST_PAIRED).map(({ id }) => id),
  async ([runId, ...otherIds]) => (runId === undefined ? [] : api.compare.against({ runId, otherIds })),
);
const standingOf = (run: RunRecord): Standing | undefined =>
  standings.value?.find(({ runId }) => runId === run.id);
function againstLeader(run: RunRecord): string {
  if (run === tested.value[0]) return 'Leads';
  const { comparison, refusal } = standingOf(run) ?? {};
  if (!comparison) return refusal ? 'Cannot be paired' : '–';
  return `${formatSigned(comparison.difference.mean)}, ${verdictWords[comparison.verdict].toLowerCase()}`;
}
function intervalOf({ result }: RunRecord): string {
  const interval = (result as ImplicitResult | null)?.intervals?.[headline.key];
  return interval ? formatRange(interval) : '–';
}

const columns = computed((): SortedColumn<RunRecord>[] => [
  { id: 'name', title: 'Run', text: ({ name }) => name, key: ({ name }) => name },
  { id: 'settings', title: 'Parameters', text: parameterSummary },
  resultColumn(headline),
  { id: 'interval', title: '95% interval', numeric: true, text: intervalOf },
  { id: 'against', title: 'Against the leader', text: againstLeader },
  ...[...new Set([metric.value, baseline!, timeMetric])].filter((one) => one !== headline).map(resultColumn),
]);
</script>

<template>
  <div class="row">
    <slot />
    <MetricChoice :metric="metric" :offered="offered" @choose="arrangement.metric = $event" />
  </div>
  <NAlert v-if="caveat" type="warning">{{ caveat }}</NAlert>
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
    <template #against="{ row }"
      ><span :title="standingOf(row)?.refusal ?? standingOf(row)?.comparison?.conclusion">{{
        againstLeader(row)
      }}</span></template
    >
  </SortedTable>
  <HeadToHead
    v-if="tested.length > 1"
    v-model="arrangement.pair"
    :runs="tested"
    :describe="(run) => changedParameters(run).join(' · ')"
  />
  <RunsChart v-if="quality" :spec="quality" :height="40 + 26 * quality.rows" exact />
  <RunsChart v-if="runs.some((run) => traitsOf(run).round)" :spec="curves" />
</template>

<style scoped>
.settings {
  white-space: normal;
}
</style>
