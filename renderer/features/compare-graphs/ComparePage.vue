<script setup lang="ts">
import { ChartColumnBig, Play } from '@lucide/vue';
import { NAlert } from 'naive-ui';
import { computed } from 'vue';
import { comparisonChart, measureGraph } from '../../../electron/analyses/mining/comparison-charts.ts';
import { formatQuantity } from '../../../electron/common/format.ts';
import ChartCard from '../../components/ChartCard.vue';
import IconButton from '../../components/controls/IconButton.vue';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import EmptyState from '../../components/EmptyState.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import PageFrame from '../../components/PageFrame.vue';
import PatternPicture from '../../components/pattern/PatternPicture.vue';
import { once } from '../../once.ts';
import GraphChoices from './GraphChoices.vue';
import QuestionBar from './QuestionBar.vue';
import { useGraphComparison } from './store.ts';

const store = useGraphComparison();

const measures = { count: 'Count', 'per-edge': 'Per edge', share: 'Share' };
const chart = computed(() => store.comparison && comparisonChart(store.comparison, store.measure));
const columns = computed((): Column<number>[] => {
  const { noun, shapes, graphs } = store.comparison!;
  return [
    { title: noun, slot: 'shape', text: (at) => shapes[at]!.name },
    ...graphs.map((graph) => {
      const values = measureGraph(graph, store.measure);
      return { title: graph.name, numeric: true, text: (at: number) => values[at]!.text };
    }),
  ];
});
const failures = computed(() => [
  ...new Set(
    store.missing.flatMap(({ graph, run }) => (run?.failure ? `${graph.name}: ${run.failure.message}` : [])),
  ),
]);

const absence = computed((): [title: string, advice: string] => {
  if (!store.rows.some(({ included }) => included))
    return ['No graph is chosen', 'Add graphs to the project, and tick the ones to compare.'];
  if (store.rows[0]!.needs.length === 0)
    return ['No pattern is chosen', 'Choose presets or patterns that you have counted, or type one.'];
  if (store.missing.length > 0)
    return [
      'Not counted yet',
      'Runs that the project already has are used, and Count starts only the missing ones.',
    ];
  return ['Counting', 'Each graph appears here as soon as it is done.'];
});
</script>

<template>
  <PageFrame title="Compare graphs" subtitle="The same counts, side by side">
    <template #actions>
      <IconButton
        v-if="store.missing.length > 0"
        :icon="Play"
        type="primary"
        @click="once('count the missing', store.countMissing)"
      >
        Count ({{ formatQuantity(store.missing.length, 'run') }})
      </IconButton>
    </template>
    <div class="card slim stack tight">
      <QuestionBar />
      <GraphChoices />
    </div>
    <NAlert v-for="failure in failures" :key="failure" type="error">{{ failure }}</NAlert>
    <template v-if="store.comparison && chart">
      <ChartCard :spec="chart" :height="370">
        <template #controls
          ><SegmentedChoice v-model="store.measure" label="Measure" :choices="measures"
        /></template>
      </ChartCard>
      <PagedTable label="Counts by graph" :columns="columns" :rows="[...store.comparison.shapes.keys()]">
        <template #shape="{ row, column }">
          <span v-if="store.comparison.shapes[row]!.pattern" class="row">
            <PatternPicture :pattern="store.comparison.shapes[row]!.pattern!" :width="40" :height="28" />
            {{ column.text(row) }}
          </span>
        </template>
      </PagedTable>
    </template>
    <EmptyState v-else :icon="ChartColumnBig" :title="absence[0]">{{ absence[1] }}</EmptyState>
  </PageFrame>
</template>
