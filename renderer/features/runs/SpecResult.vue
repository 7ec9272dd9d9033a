<script setup lang="ts">
// The result screen that follows from a spec.
import { NAlert, NButton } from 'naive-ui';
import { computed, ref } from 'vue';
import {
  figuresOf,
  fromSpec,
  outputsOf,
  runCharts,
  shownTables,
  warningsOf,
} from '../../../electron/analyses/results.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import StatTiles from '../../components/StatTiles.vue';
import { useNavigation } from '../../stores/navigation.ts';
import RunVertices from '../vertices/RunVertices.vue';
import ResultChart from './ResultChart.vue';
import ResultTable from './ResultTable.vue';

const VERTICES = 'vertex-results';

const { run } = defineProps<{ run: RunRecord }>();
const { runAgain } = useNavigation();

const figures = computed(() => figuresOf(run));
const charts = computed(() => runCharts(run));
const next = computed(() => fromSpec(run, (spec, done) => spec.nextRun?.(done)));
const tables = computed(() => (run.result ? shownTables(run) : []));
const choices = computed(() => [
  ...(outputsOf(run).length > 0 ? [[VERTICES, 'Vertices'] as const] : []),
  ...tables.value.map(({ name, title }) => [name, title] as const),
]);
const chosen = ref<string>();
const current = computed(
  () => (choices.value.find(([name]) => name === chosen.value) ?? choices.value[0])?.[0],
);
const table = computed(() => tables.value.find(({ name }) => name === current.value));
/** A narrow table that is the only one goes beside the charts. */
const isAside = computed(() => choices.value.length === 1 && table.value?.columns.length === 2);
</script>

<template>
  <NAlert v-for="warning in warningsOf(run)" :key="warning" type="warning">{{ warning }}</NAlert>
  <div v-if="next">
    <NButton size="small" @click="runAgain(run, next.parameters)">{{ next.label }}…</NButton>
  </div>
  <StatTiles v-if="figures.length > 0" :stats="figures" />
  <slot />
  <div class="abreast">
    <div v-if="charts.length > 0" class="panels">
      <ResultChart v-for="chart in charts" :key="chart.title" :chart="chart" :height="isAside ? 380 : 220" />
    </div>
    <div v-if="current" class="stack tables" :class="{ aside: isAside }">
      <div v-if="choices.length > 1" class="row">
        <SegmentedChoice
          :model-value="current"
          label="Table"
          :choices="choices"
          @update:model-value="chosen = $event"
        />
      </div>
      <ResultTable v-if="table" :key="table.name" :table="table" />
      <RunVertices v-else :run="run" />
    </div>
  </div>
</template>

<style scoped>
.tables {
  flex: 1 1 100%;
  min-width: 0;
}

.tables.aside {
  flex-basis: auto;
  min-width: 240px;
}

.panels {
  --least: 290px;
  flex: 100 1 480px;
}
</style>
