<script setup lang="ts">
import { computed } from 'vue';
import { measureCharts } from '../../../electron/analyses/graph/vertices/charts.ts';
import { vertexMeasures } from '../../../electron/analyses/graph/pagerank/spec.ts';
import { formatCount, formatDecimal, formatQuantity } from '../../../electron/common/format.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import ChartCard from '../../components/ChartCard.vue';
import StatTiles, { type Stat } from '../../components/StatTiles.vue';
import RunVertices from './RunVertices.vue';

const { run } = defineProps<{ run: RunRecord }>();

const charts = computed(() => measureCharts(run));
const stats = computed((): Stat[] => {
  const result = vertexMeasures.result.parse(run.result);
  const { components, largestComponent, coreNumbers, triangles } = result;
  const vertices = coreNumbers.reduce((sum, core) => sum + core.vertices, 0);
  const clustering = (count: string): Stat[] => [
    { label: 'Mean clustering', value: formatDecimal(result.meanClustering), note: 'over all vertices' },
    {
      label: 'Transitivity',
      value: formatDecimal(result.transitivity),
      note: formatQuantity(count, 'triangle'),
    },
  ];
  return [
    { label: run.parameters.strong ? 'Strong components' : 'Components', value: formatCount(components) },
    {
      label: 'Largest component',
      value: formatCount(largestComponent),
      note: `${((100 * largestComponent) / (vertices || 1)).toFixed(1)}% of the vertices`,
    },
    {
      label: 'Largest core number',
      value: formatCount(result.largestCore),
      note: formatQuantity(coreNumbers.at(-1)?.vertices ?? 0, 'vertex', 'vertices'),
    },
    ...(triangles === undefined ? [] : clustering(triangles)),
  ];
});
</script>

<template>
  <StatTiles :stats="stats" />
  <div class="columns charts">
    <ChartCard v-for="spec in charts" :key="spec.title" :spec="spec" :height="200" />
  </div>
  <RunVertices :run="run" />
</template>

<style scoped>
.charts.columns {
  grid-template-columns: repeat(auto-fit, minmax(min(300px, 100%), 1fr));
  align-items: stretch;
}
</style>
