<script setup lang="ts">
import { Stethoscope } from '@lucide/vue';
import { computed } from 'vue';
import { diagnosticCharts } from '../../../electron/analyses/recommenders/charts/diagnostics.ts';
import type {
  ExplicitResult,
  ImplicitResult,
} from '../../../electron/analyses/recommenders/evaluate/results.ts';
import { formatCount } from '../../../electron/common/format.ts';
import { taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import ChartCard from '../../components/ChartCard.vue';
import EmptyState from '../../components/EmptyState.vue';
import StatTiles, { type Stat } from '../../components/StatTiles.vue';

const { run } = defineProps<{ run: RunRecord }>();

const charts = computed(() => diagnosticCharts(run, taskOf(run)!));
const stats = computed((): Stat[] => {
  const { trainRows, validationRows, testRows, coldRows } = run.result as ExplicitResult | ImplicitResult;
  const share = (rows: number): string =>
    `${((100 * rows) / (trainRows + validationRows + testRows)).toFixed(1)}% of all`;
  const fate = taskOf(run) === 'rating' ? 'still scored' : 'not ranked';
  return [
    { label: 'Training rows', value: formatCount(trainRows), note: share(trainRows) },
    ...(validationRows > 0
      ? [{ label: 'Validation rows', value: formatCount(validationRows), note: share(validationRows) }]
      : []),
    { label: 'Test rows', value: formatCount(testRows), note: share(testRows) },
    { label: 'Cold test rows', value: formatCount(coldRows), note: `new user or item; ${fate}` },
  ];
});
</script>

<template>
  <StatTiles :stats="stats" />
  <div v-if="charts.length > 0" class="panels">
    <ChartCard v-for="spec in charts" :key="spec.title" :spec="spec" :height="250" />
  </div>
  <EmptyState v-else :icon="Stethoscope" title="Nothing to diagnose">
    Diagnostics come from test rows, and this run has none that it could score. Run it again with a larger
    test share.
  </EmptyState>
</template>

<style scoped>
.panels {
  --least: max(360px, 40%);
}
</style>
