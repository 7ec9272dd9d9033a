<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import {
  censusChart,
  formatRandomCount,
  formatShare,
  formatZ,
  motifsOf,
  zScoreChart,
} from '../../../electron/analyses/mining/motifs/charts.ts';
import { type Motif } from '../../../electron/analyses/mining/motifs/motif.ts';
import { totalCount, formatCount } from '../../../electron/common/format.ts';
import { patternOfEdges } from '../../../electron/analyses/mining/pattern/pattern.ts';
import { printPattern } from '../../../electron/analyses/mining/pattern/print.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import ChartCard from '../../components/ChartCard.vue';
import EmptyState from '../../components/EmptyState.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import PatternPicture from '../../components/pattern/PatternPicture.vue';
import { useNavigation } from '../../stores/navigation.ts';
import { listMatches } from '../matches/match-runs.ts';

const { run } = defineProps<{ run: RunRecord }>();
const { runAgain } = useNavigation();

const SUGGESTED_RANDOM_GRAPHS = 20;
const motifs = computed(() => motifsOf(run));
const total = computed(() => totalCount(motifs.value.map(({ count }) => count)));
const counts = computed(() => censusChart(run));
const scores = computed(() => zScoreChart(run));

const againstChance: Column<Motif>[] = [
  { title: 'In random graphs (mean ± sd)', numeric: true, text: formatRandomCount },
  { title: 'z-score', numeric: true, text: ({ z }) => formatZ(z) },
];
const columns = computed((): Column<Motif>[] => [
  { title: 'Motif', slot: 'motif', text: ({ name }) => name },
  { title: 'Induced subgraphs (exact)', numeric: true, text: ({ count }) => formatCount(count) },
  { title: 'Share', numeric: true, text: ({ count }) => formatShare(count, total.value) },
  ...(scores.value ? againstChance : []),
]);

function list({ edges, count }: Motif): void {
  if (count === '0') return;
  listMatches(run.datasetId, { pattern: printPattern(patternOfEdges(edges)), induced: true }, count);
}
</script>

<template>
  <EmptyState v-if="total === '0'" title="No motifs"
    >No {{ run.parameters.size }} vertices of this graph are connected.</EmptyState
  >
  <template v-else>
    <ChartCard :spec="counts" :height="340" @pick="list(motifs[$event.dataIndex]!)">
      <template v-if="!scores" #controls>
        <NButton size="small" quaternary @click="runAgain(run, { randomGraphs: SUGGESTED_RANDOM_GRAPHS })">
          Add z-scores…
        </NButton>
      </template>
    </ChartCard>
    <ChartCard v-if="scores" :spec="scores" :height="320" @pick="list(motifs[$event.dataIndex]!)" />
    <p class="muted">Choose a bar or a row to see that motif’s matches.</p>
    <PagedTable label="Motif counts" :columns="columns" :rows="motifs" @pick="list">
      <template #motif="{ row }">
        <span class="row">
          <PatternPicture :pattern="patternOfEdges(row.edges)" :width="40" :height="28" />
          {{ row.name }}
        </span>
      </template>
    </PagedTable>
  </template>
</template>
