<script setup lang="ts">
import { ZoomOut } from '@lucide/vue';
import { NAlert } from 'naive-ui';
import { computed, ref, shallowRef, watch } from 'vue';
import { heatMapChart } from '../../../electron/analyses/matrix/charts.ts';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import type { HeatAxis, HeatMapRequest, Span } from '../../../electron/common/datasets/matrix-picture.ts';
import ChartCard, { type Move } from '../../components/ChartCard.vue';
import IconButton from '../../components/controls/IconButton.vue';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import StatTiles from '../../components/StatTiles.vue';
import TaskProgress from '../../components/TaskProgress.vue';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import { matrixStats } from './describe.ts';
import { nounsOf } from '../../../electron/common/datasets/words.ts';

const ZOOM = 4;
/** Few enough for every row to be named. */
const CLOSEST = 24;
const CELLS_PER_FRAME = 250;

const { dataset } = defineProps<{ dataset: DatasetRecord }>();

const nouns = nounsOf(dataset);
const orders = {
  file: 'File order',
  degree: dataset.kind === 'graph' ? 'By degree' : nouns.isLog ? 'Busiest first' : 'Most ratings first',
};
const measures = {
  count: 'Count',
  mean: dataset.kind === 'graph' ? 'Mean weight' : `Mean ${nouns.value.toLowerCase()}`,
};
const order = ref<HeatMapRequest['order']>('file');
const measure = ref<HeatMapRequest['measure']>('count');
const zooms = shallowRef<{ rows: Span; columns: Span }[]>([]);
watch([order, () => dataset.id], () => (zooms.value = []), { flush: 'sync' });

const { answer: map, failure } = useQuery(
  () => ({ datasetId: dataset.id, order: order.value, measure: measure.value, ...zooms.value.at(-1) }),
  (request) => api.matrix.heatMap(request),
);
// After the heat map, so that the same worker answers from the matrix that it has just built.
const { answer: facts } = useQuery(
  () => map.value && dataset.id,
  async (datasetId) => (datasetId === undefined ? undefined : api.matrix.facts({ datasetId })),
);
const spec = computed(() => map.value && heatMapChart(dataset, map.value, CELLS_PER_FRAME));

function extent({ edges }: HeatAxis): number {
  return edges.at(-1)! - edges[0]!;
}
const canZoom = computed(
  () => !!map.value && Math.max(extent(map.value.rows), extent(map.value.columns)) > CLOSEST,
);

function around(axis: HeatAxis, bin: number): Span {
  const size = Math.min(extent(axis), Math.max(CLOSEST, Math.ceil(extent(axis) / ZOOM)));
  const middle = (axis.edges[bin]! + axis.edges[bin + 1]!) / 2;
  const from = Math.max(0, Math.min(axis.length - size, Math.round(middle - size / 2)));
  return [from, from + size];
}

function zoomIn({ dataIndex }: { dataIndex: number }): void {
  const cell = map.value?.cells[dataIndex];
  if (!map.value || !cell || !canZoom.value) return;
  zooms.value = [
    ...zooms.value,
    { rows: around(map.value.rows, cell.row), columns: around(map.value.columns, cell.column) },
  ];
}

function shifted({ length }: HeatAxis, [from, to]: Span, step: number): Span {
  const by = Math.max(-from, Math.min(length - to, step * Math.ceil((to - from) / 2)));
  return [from + by, to + by];
}

function steer({ right = 0, down = 0, zoom = 0 }: Move): void {
  if (!map.value) return;
  const { rows, columns } = map.value;
  const [now, outer] = [zooms.value.at(-1), zooms.value.slice(0, -1)];
  const middle = (axis: HeatAxis): Span => around(axis, Math.floor((axis.edges.length - 1) / 2));
  if (zoom > 0) {
    if (canZoom.value) zooms.value = [...zooms.value, { rows: middle(rows), columns: middle(columns) }];
  } else if (zoom < 0) {
    zooms.value = outer;
  } else if (now) {
    zooms.value = [
      ...outer,
      { rows: shifted(rows, now.rows, down), columns: shifted(columns, now.columns, right) },
    ];
  }
}
</script>

<template>
  <NAlert v-if="failure" type="error">{{ failure.message }}</NAlert>
  <TaskProgress v-else-if="!spec" class="card" :progress="{ stage: 'Building the matrix' }" />
  <div v-else class="abreast">
    <ChartCard class="map" :spec="spec" :height="440" canvas @pick="zoomIn" @move="steer" />
    <div class="stack side">
      <SegmentedChoice v-model="order" label="Order" :choices="orders" />
      <SegmentedChoice v-if="dataset.hasValue" v-model="measure" label="Colour by" :choices="measures" />
      <IconButton v-if="zooms.length > 0" :icon="ZoomOut" size="small" @click="zooms = zooms.slice(0, -1)">
        Zoom out
      </IconButton>
      <p v-else-if="canZoom" class="muted hint">Click a cell to zoom in on it, or use +, − and the arrows.</p>
      <StatTiles v-if="facts" :stats="matrixStats(facts)" />
    </div>
  </div>
</template>

<style scoped>
.map {
  flex: 1 1 480px;
  max-width: max(680px, 72vh);
}

.side.stack {
  flex: 1 1 300px;
  align-items: flex-start;
  gap: 10px;
  max-width: 440px;
}

.side > .tiles {
  align-self: stretch;
}

.hint {
  line-height: 28px;
}
</style>
