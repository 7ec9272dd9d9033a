<script setup lang="ts">
// The frame that the Network tab and the explorer share: the canvas with its tools, counts and legend, and a side panel.
// What is not a prop here goes to the canvas. Without a scene, the default slot is shown in its place.
import { Download, Maximize, ZoomIn, ZoomOut } from '@lucide/vue';
import { NSpin, NTag } from 'naive-ui';
import { computed, useTemplateRef } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { formatQuantity } from '../../../electron/common/format.ts';
import type { GraphVertex } from '../../../electron/common/graphs/vertex-columns.ts';
import type { PictureInput } from '../../../electron/common/pictures/picture.ts';
import { describeScene, type Scene } from '../../../electron/common/pictures/scene.ts';
import { notify } from '../../notices.ts';
import { api } from '../../rpc.ts';
import ColourLegend from '../ColourLegend.vue';
import ActionMenu from '../controls/ActionMenu.vue';
import IconButton from '../controls/IconButton.vue';
import { pictureFormats } from '../picture-formats.ts';
import VertexSearch from '../VertexSearch.vue';
import GraphCanvas from './GraphCanvas.vue';

defineOptions({ inheritAttrs: false });
const { dataset, drawn } = defineProps<{
  dataset: DatasetRecord;
  /** A scene that only shows work under way has no picture. */
  drawn?: { scene: Scene; picture?: PictureInput; subject: string };
  /** What assistive tools call the whole, its canvas and its counts. */
  names: { region: string; canvas: string; status: string };
  loading?: boolean;
}>();
defineEmits<{ find: [vertex: GraphVertex] }>();

const canvas = useTemplateRef('canvas');
const tools = [
  { title: 'Zoom in', icon: ZoomIn, use: () => canvas.value?.zoomBy(1.4) },
  { title: 'Zoom out', icon: ZoomOut, use: () => canvas.value?.zoomBy(1 / 1.4) },
  { title: 'Fit to the window', icon: Maximize, use: () => canvas.value?.fit() },
];

const reported = computed(() => dataset.pictures ?? []);
const savings = computed(() => [
  ...pictureFormats,
  { key: 'add', label: 'Add to the report' },
  ...(reported.value.length > 0
    ? [{ key: 'clear', label: `Take ${formatQuantity(reported.value.length, 'picture')} out of the report` }]
    : []),
]);

async function save(how: 'png' | 'svg' | 'add' | 'clear'): Promise<void> {
  const [datasetId, picture] = [dataset.id, { ...drawn!.picture!, view: canvas.value?.view() }];
  if (how === 'clear') return api.picture.setReported({ datasetId, pictures: [] });
  if (how === 'add') {
    await api.picture.setReported({ datasetId, pictures: [...reported.value, picture] });
    return notify('Added to the report, which is under Export');
  }
  const written = await api.picture.write({ datasetId, picture, format: how });
  if (written) notify(`Saved ${written.file}`);
}
</script>

<template>
  <div class="both">
    <section class="card stack stage" :aria-label="names.region">
      <div class="row wrap bar">
        <VertexSearch
          class="finder"
          :dataset-id="dataset.id"
          label="Find a vertex"
          size="small"
          @pick="$emit('find', $event)"
        />
        <div class="tools">
          <IconButton
            v-for="{ title, icon, use } in tools"
            :key="title"
            :icon="icon"
            :label="title"
            :disabled="!drawn"
            @click="use()"
          />
          <slot name="tools" />
        </div>
        <slot name="actions" />
        <ActionMenu
          label="Save picture"
          placement="bottom-end"
          :options="savings"
          :disabled="!drawn?.picture"
          @select="save"
        >
          <IconButton :icon="Download" size="small" :disabled="!drawn?.picture">Save picture</IconButton>
        </ActionMenu>
      </div>
      <div class="picture">
        <GraphCanvas
          v-if="drawn"
          ref="canvas"
          v-bind="$attrs"
          :scene="drawn.scene"
          :subject="drawn.subject"
          :labels="drawn.picture?.labels"
          :label="names.canvas"
        />
        <slot v-else />
      </div>
      <div v-if="drawn?.picture" class="ruled foot">
        <div class="row wrap small status" role="status" :aria-label="names.status">
          <span>{{ describeScene(drawn.scene) }}</span>
          <template v-if="drawn.scene.notice">
            <NTag size="small" type="warning" :bordered="false">{{
              drawn.scene.isOfGroups ? 'Partial' : 'Sampled'
            }}</NTag>
            <span class="muted">{{ drawn.scene.notice }}</span>
          </template>
          <NSpin v-if="loading" :size="12" />
        </div>
        <ColourLegend :legends="drawn.scene.legends" />
      </div>
      <slot name="foot" />
    </section>
    <aside class="stack"><slot name="side" /></aside>
  </div>
</template>

<style scoped>
.both {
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

aside > :deep(.card) {
  padding: 12px;
}

aside > :deep(.details) {
  flex: 1;
  min-height: 0;
  overflow-y: auto;
}

aside > :deep(.hint) {
  padding: 0 12px;
}

aside :deep(.n-radio-button) {
  padding: 0 10px;
}

.bar {
  padding: 8px 12px;
  border-bottom: 1px solid var(--border);
}

.bar .finder {
  flex: 1 1 150px;
}

.tools :deep(button) {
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

.foot {
  padding: 4px 12px 6px;
}

.status.row {
  row-gap: 0;
  min-height: 22px;
}
</style>
