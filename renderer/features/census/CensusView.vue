<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import {
  censusCharts,
  formatShare,
  type Census,
  type CountedShape,
} from '../../../electron/analyses/mining/census-charts.ts';
import { formatRandomCount, formatZ } from '../../../electron/analyses/mining/chance.ts';
import { printPattern } from '../../../electron/analyses/mining/pattern/print.ts';
import { totalCount, formatCount } from '../../../electron/common/format.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import ChartCard from '../../components/ChartCard.vue';
import EmptyState from '../../components/EmptyState.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import PatternPicture from '../../components/pattern/PatternPicture.vue';
import { useNavigation } from '../../stores/navigation.ts';
import { listMatches } from '../matches/match-runs.ts';

const { run, census } = defineProps<{ run: RunRecord; census: Census }>();
const { runAgain } = useNavigation();

const SUGGESTED_RANDOM_GRAPHS = 20;
const noun = computed(() => census.noun.toLowerCase());
const total = computed(() => totalCount(census.shapes.map(({ count }) => count)));
const charts = computed(() => censusCharts(census));

const againstChance: Column<CountedShape>[] = [
  { title: 'In random graphs (mean ± sd)', numeric: true, text: formatRandomCount },
  { title: 'z-score', numeric: true, text: ({ z }) => formatZ(z) },
];
const columns = computed((): Column<CountedShape>[] => [
  { title: census.noun, slot: 'shape', text: ({ name }) => name },
  { title: 'Induced subgraphs (exact)', numeric: true, text: ({ count }) => formatCount(count) },
  { title: 'Share', numeric: true, text: ({ count }) => formatShare(count, total.value) },
  ...(census.chance ? againstChance : []),
]);

function list({ pattern, count }: CountedShape): void {
  if (count !== '0') listMatches(run.datasetId, { pattern: printPattern(pattern), induced: true }, count);
}
</script>

<template>
  <EmptyState v-if="total === '0'" :title="`No ${noun}s`"
    >No {{ census.shapes[0]!.pattern.vertices.length }} vertices of this graph are connected.</EmptyState
  >
  <template v-else>
    <ChartCard
      v-for="chart in charts"
      :key="chart.title"
      :spec="chart"
      :height="330"
      @pick="list(census.shapes[$event.dataIndex]!)"
    >
      <template v-if="!census.chance" #controls>
        <NButton size="small" quaternary @click="runAgain(run, { randomGraphs: SUGGESTED_RANDOM_GRAPHS })">
          Add z-scores…
        </NButton>
      </template>
    </ChartCard>
    <p class="muted">Choose a bar or a row to see that {{ noun }}’s matches.</p>
    <PagedTable :label="`${census.noun} counts`" :columns="columns" :rows="census.shapes" @pick="list">
      <template #shape="{ row }">
        <span class="row">
          <PatternPicture :pattern="row.pattern" :width="40" :height="28" />
          {{ row.name }}
          <span v-if="row.meaning" class="muted">{{ row.meaning }}</span>
        </span>
      </template>
    </PagedTable>
  </template>
</template>
