<script setup lang="ts">
import { Eraser, Maximize, TriangleAlert, Undo2, ZoomIn, ZoomOut } from '@lucide/vue';
import { NButton, NSpin, NTag } from 'naive-ui';
import { computed, onMounted, useTemplateRef, watch } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { samplingNotice } from '../../../electron/common/graphs/graph-sample.ts';
import { formatQuantity } from '../../../electron/common/format.ts';
import ColourLegend from '../../components/ColourLegend.vue';
import IconButton from '../../components/controls/IconButton.vue';
import DeferredPart from '../../components/DeferredPart.vue';
import EmptyState from '../../components/EmptyState.vue';
import VertexSearch from '../../components/VertexSearch.vue';
import { isUnderWay, once } from '../../once.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useUndo } from '../../stores/undo.ts';
import ExplorerSettings from './ExplorerSettings.vue';
import GraphCanvas from './GraphCanvas.vue';
import StartingPoints from './StartingPoints.vue';
import { addStart, expand, prepare, startFrom, explorerOf } from './store.ts';
import { useScene } from './use-scene.ts';
import VertexDetails from './VertexDetails.vue';

const { dataset } = defineProps<{ dataset: DatasetRecord }>();
const navigation = useNavigation();
const state = explorerOf(dataset.id);
const { columns, scene, failure, loading } = useScene(() => dataset, state);
const picture = useTemplateRef('picture');
const saving = `save a sample of ${dataset.id}`;

const vertices = computed(() => scene.value?.sample.vertices ?? []);
const selected = computed(() => vertices.value.findIndex(({ id }) => id === state.selected));
const notice = computed(() => scene.value && samplingNotice(scene.value.sample));
const tools = computed(() => [
  { title: 'Zoom in', icon: ZoomIn, off: !scene.value, use: () => picture.value?.zoomBy(1.4) },
  { title: 'Zoom out', icon: ZoomOut, off: !scene.value, use: () => picture.value?.zoomBy(1 / 1.4) },
  { title: 'Fit to the window', icon: Maximize, off: !scene.value, use: () => picture.value?.fit() },
  { title: 'Step back', icon: Undo2, off: !state.steps.canGo('past'), use: () => state.steps.go('past') },
  { title: 'Clear', icon: Eraser, off: state.steps.now.from.length === 0, use: () => startFrom(state, []) },
]);

async function save(): Promise<void> {
  const { view } = navigation;
  const { id } = await api.explorer.saveSample({ datasetId: dataset.id, exploration: state.steps.now });
  if (navigation.view === view) navigation.show({ kind: 'dataset', id });
}

const takeUndo = useUndo().offer(() => state.steps);
watch(
  () => state.steps.now,
  () => state.steps.canGo('past') && takeUndo(),
);

onMounted(() => prepare(state, dataset));
</script>

<template>
  <div class="explorer">
    <section class="card stack stage" aria-label="Explorer">
      <div class="row wrap bar">
        <VertexSearch
          class="finder"
          :dataset-id="dataset.id"
          label="Find a vertex"
          size="small"
          @pick="addStart(state, $event.id)"
        />
        <div>
          <IconButton
            v-for="{ title, icon, off, use } in tools"
            :key="title"
            :icon="icon"
            class="tool"
            :label="title"
            :disabled="off"
            @click="use()"
          />
        </div>
        <NButton
          size="small"
          :disabled="!scene?.sample.edges.length || loading"
          :loading="isUnderWay(saving)"
          @click="once(saving, save)"
          >Save as a dataset</NButton
        >
      </div>
      <div class="picture">
        <template v-if="scene">
          <GraphCanvas
            ref="picture"
            :scene="scene"
            :selected="selected"
            @select="state.selected = vertices[$event]?.id"
            @expand="expand(state, vertices[$event]!.id)"
          />
          <div class="row wrap small status" role="status" aria-label="Sample">
            <span
              >{{ formatQuantity(vertices.length, 'vertex', 'vertices') }} ·
              {{ formatQuantity(scene.sample.edges.length, 'edge', 'edges') }}</span
            >
            <NTag v-if="notice" size="small" type="warning" :bordered="false">Sampled</NTag>
            <span v-if="notice" class="muted">{{ notice }}</span>
            <NSpin v-if="loading" :size="12" />
          </div>
        </template>
        <EmptyState v-else-if="failure" title="This sample cannot be drawn" :icon="TriangleAlert">
          {{ failure.message }}
          <template #actions
            ><NButton size="small" @click="state.steps.go('past')">Go back</NButton></template
          >
        </EmptyState>
        <NSpin v-else-if="state.steps.now.from.length > 0" size="small" description="Sampling" />
        <StartingPoints v-else :dataset-id="dataset.id" @choose="addStart(state, $event)" />
      </div>
      <ColourLegend class="ruled key" v-if="scene" :legends="scene.legends" />
    </section>
    <aside class="stack">
      <DeferredPart><ExplorerSettings :dataset="dataset" :columns="columns" /></DeferredPart>
      <VertexDetails
        v-if="scene && selected >= 0"
        :dataset-id="dataset.id"
        :sample="scene.sample"
        :position="selected"
        :columns="columns"
      />
      <p v-else-if="scene" class="muted hint">
        Click a vertex for its details, and double-click it for more of its neighbours. Drag to move, and
        scroll to zoom. By keyboard, Page Down goes through the vertices and Enter expands one.
      </p>
    </aside>
  </div>
</template>

<style scoped>
.explorer {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 270px;
  grid-template-rows: minmax(0, 1fr);
  gap: 12px;
  /* The window, less the page's header and margins and the status bar. */
  height: max(420px, 100vh - 176px);
}

.stage.card {
  gap: 0;
  padding: 0;
}

aside {
  gap: 12px;
}

.bar .finder {
  flex: 1 1 200px;
}

.bar {
  padding: 8px 12px;
  border-bottom: 1px solid var(--border);
}

.tool {
  padding: 0 7px;
  vertical-align: top;
}

.picture {
  position: relative;
  display: grid;
  flex: 1;
  place-items: center;
  min-height: 0;
}

.status.row {
  row-gap: 0;
  position: absolute;
  /* Clear of the picture's focus ring. */
  top: 2px;
  left: 2px;
  padding: 4px 10px;
  border-bottom-right-radius: 6px;
  background: color-mix(in srgb, var(--surface) 85%, transparent);
  pointer-events: none;
}

.status > :first-child {
  flex: none;
}

.hint {
  padding: 0 12px;
}

.key {
  padding: 6px 12px;
}
</style>
