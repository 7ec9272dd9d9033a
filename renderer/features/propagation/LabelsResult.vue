<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui';
import { computed } from 'vue';
import { convergenceChart } from '../../../electron/analyses/graph/solver/chart.ts';
import { labelCountsChart } from '../../../electron/analyses/graph/vertices/charts.ts';
import { labelPropagation } from '../../../electron/analyses/graph/pagerank/spec.ts';
import { formatCount, formatQuantity } from '../../../electron/common/format.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import ChartCard from '../../components/ChartCard.vue';
import StatTiles, { type Stat } from '../../components/StatTiles.vue';
import { useNavigation } from '../../stores/navigation.ts';
import RunVertices from '../vertices/RunVertices.vue';

const { run } = defineProps<{ run: RunRecord }>();

const result = computed(() => labelPropagation.result.safeParse(run.result).data);
const allKnown = computed(() => result.value?.predicted === 0 && result.value.unreached === 0);
const stats = computed((): Stat[] => {
  if (!result.value) return [];
  const { known, predicted, unreached, heldOut, accuracy, baselineAccuracy, labelCount } = result.value;
  const percent = (share: number | null): string => `${(100 * Number(share)).toFixed(1)}%`;
  const tested: Stat[] = [
    { label: 'Accuracy', value: percent(accuracy), note: `on ${formatCount(heldOut)} held out` },
    { label: 'Baseline', value: percent(baselineAccuracy), note: 'the commonest label' },
  ];
  return [
    ...(heldOut > 0 ? tested : []),
    { label: 'Known', value: formatCount(known), note: `with ${formatQuantity(labelCount, 'label')}` },
    { label: 'Predicted', value: formatCount(predicted) },
    { label: 'Unreached', value: formatCount(unreached), note: 'no path to a label' },
  ];
});

function holdOutHalf(): void {
  const { datasetId, analysis, parameters } = run;
  useNavigation().show({ kind: 'new-run', datasetId, analysis, parameters: { ...parameters, holdOut: 0.5 } });
}
</script>

<template>
  <NAlert v-for="notice in result?.notices" :key="notice" :type="allKnown ? 'info' : 'warning'">
    {{ notice }}
    <NButton v-if="allKnown" text type="primary" @click="holdOutHalf">Hold out half…</NButton>
  </NAlert>
  <StatTiles v-if="result" :stats="stats" />
  <div class="columns charts">
    <ChartCard v-if="result" :spec="labelCountsChart(run)" :height="230" />
    <ChartCard v-if="!allKnown" :spec="convergenceChart(run)" :height="230" />
  </div>
  <RunVertices :run="run" />
</template>

<style scoped>
.charts.columns {
  align-items: stretch;
}
</style>
