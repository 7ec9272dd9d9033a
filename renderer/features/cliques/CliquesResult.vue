<script setup lang="ts">
import { Triangle } from '@lucide/vue';
import { computed } from 'vue';
import {
  cliqueCounts,
  cliquesChart,
  type CliqueCount,
} from '../../../electron/analyses/mining/cliques/chart.ts';
import { formatCount } from '../../../electron/common/format.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import ChartCard from '../../components/ChartCard.vue';
import EmptyState from '../../components/EmptyState.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';

const { run } = defineProps<{ run: RunRecord }>();
const counts = computed(() => cliqueCounts(run));

const columns: Column<CliqueCount>[] = [
  { title: 'Vertices', text: ({ size }) => (size === 3 ? '3 (triangles)' : String(size)) },
  { title: 'Cliques (exact)', numeric: true, text: ({ count }) => formatCount(count) },
];
</script>

<template>
  <div v-if="counts.some(({ count }) => count !== '0')" class="result">
    <ChartCard class="chart" :spec="cliquesChart(run)" :height="380" />
    <PagedTable class="table" label="Clique counts" :columns="columns" :rows="counts" :page-size="12" />
  </div>
  <EmptyState v-else-if="run.result" :icon="Triangle" title="No cliques">
    The graph has no clique of the sizes that were asked for.
  </EmptyState>
</template>

<style scoped>
.result {
  display: flex;
  flex-wrap: wrap;
  align-items: flex-start;
  gap: 14px;
}

.chart {
  flex: 100 1 480px;
}

.table {
  flex: 1 1 auto;
}
</style>
