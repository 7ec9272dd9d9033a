<script setup lang="ts">
import { Eraser, TriangleAlert, Undo2 } from '@lucide/vue';
import { NButton, NSpin } from 'naive-ui';
import { computed, onMounted, ref, watch } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import type { SampledVertex } from '../../../electron/common/graphs/graph-sample.ts';
import IconButton from '../../components/controls/IconButton.vue';
import DeferredPart from '../../components/DeferredPart.vue';
import EmptyState from '../../components/EmptyState.vue';
import EdgeCard from '../../components/graph/EdgeCard.vue';
import GraphStage from '../../components/graph/GraphStage.vue';
import { isUnderWay, once } from '../../once.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useUndo } from '../../stores/undo.ts';
import ExplorerSettings from './ExplorerSettings.vue';
import StartingPoints from './StartingPoints.vue';
import { addStart, expand, prepare, startFrom, explorerOf } from './store.ts';
import { useScene } from './use-scene.ts';
import VertexDetails from './VertexDetails.vue';

const { dataset } = defineProps<{ dataset: DatasetRecord }>();
const navigation = useNavigation();
const state = explorerOf(dataset.id);
const { columns, answer: drawn, failure, loading } = useScene(() => dataset, state);
const names = { region: 'Explorer', canvas: 'Neighbourhood', status: 'Sample' };
const saving = `save a sample of ${dataset.id}`;

const vertices = computed(() => drawn.value?.sample.vertices ?? []);
const selected = computed(() => vertices.value.findIndex(({ id }) => id === state.selected));
/** The codes of the ends of the edge whose rows are shown. */
const edge = ref<number[]>();
const vertexOf = (code?: number): SampledVertex | undefined =>
  vertices.value.find((vertex) => vertex.code === code);

function select(code?: number, ends?: number[]): void {
  [state.selected, edge.value] = [vertexOf(code)?.id, ends];
}

async function save(): Promise<void> {
  const { view } = navigation;
  const { id } = await api.explorer.saveSample({ datasetId: dataset.id, exploration: state.steps.now });
  if (navigation.view === view) navigation.show({ kind: 'dataset', id });
}

const takeUndo = useUndo().offer(() => state.steps);
watch(
  () => state.steps.now,
  () => {
    edge.value = undefined;
    if (state.steps.canGo('past')) takeUndo();
  },
);

onMounted(() => prepare(state, dataset));
</script>

<template>
  <GraphStage
    :dataset="dataset"
    :drawn="drawn"
    :names="names"
    :loading="loading"
    :selected="vertices[selected]?.code"
    :edge="edge"
    @find="addStart(state, $event.id)"
    @select="select($event)"
    @select-edge="select(undefined, $event)"
    @open="expand(state, vertexOf($event)!.id)"
    @place="(code: number, x: number, y: number) => (state.pinned = { ...state.pinned, [code]: [x, y] })"
  >
    <template #tools>
      <IconButton
        :icon="Undo2"
        label="Step back"
        :disabled="!state.steps.canGo('past')"
        @click="state.steps.go('past')"
      />
      <IconButton
        :icon="Eraser"
        label="Clear"
        :disabled="state.steps.now.from.length === 0"
        @click="startFrom(state, [])"
      />
    </template>
    <template #actions>
      <NButton
        size="small"
        :disabled="!drawn?.sample.edges.length || loading"
        :loading="isUnderWay(saving)"
        @click="once(saving, save)"
      >
        Save as a dataset
      </NButton>
    </template>
    <EmptyState v-if="failure" title="This sample cannot be drawn" :icon="TriangleAlert">
      {{ failure.message }}
      <template #actions><NButton size="small" @click="state.steps.go('past')">Go back</NButton></template>
    </EmptyState>
    <NSpin v-else-if="state.steps.now.from.length > 0" size="small" description="Sampling" />
    <StartingPoints v-else :dataset-id="dataset.id" @choose="addStart(state, $event)" />
    <template #side>
      <DeferredPart><ExplorerSettings :dataset="dataset" :columns="columns" /></DeferredPart>
      <VertexDetails
        v-if="drawn && selected >= 0"
        :dataset-id="dataset.id"
        :sample="drawn.sample"
        :position="selected"
        :columns="columns"
        @select-edge="select(undefined, $event)"
      />
      <EdgeCard v-else-if="edge" :dataset="dataset" :ends="edge" />
      <p v-else-if="drawn" class="muted hint">
        Click a vertex or an edge for its details, and double-click a vertex for more of its neighbours. Drag
        to move, and scroll to zoom. By keyboard, Page Down goes through the vertices and Enter expands one.
      </p>
    </template>
  </GraphStage>
</template>
