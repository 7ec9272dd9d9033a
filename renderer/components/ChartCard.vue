<script setup lang="ts">
import { Download } from '@lucide/vue';
import type { ECElementEvent } from 'echarts/core';
import { useTemplateRef } from 'vue';
import type { ChartSpec } from '../../electron/common/charts/chart.ts';
import { notify } from '../notices.ts';
import { api } from '../rpc.ts';
import { themeName } from '../theme.ts';
import ChartDrawing from './ChartDrawing.vue';
import ActionMenu from './controls/ActionMenu.vue';
import IconButton from './controls/IconButton.vue';
import DeferredPart from './DeferredPart.vue';
import { drawPicture, type PictureFormat } from './echarts.ts';
import { pictureFormats } from './picture-formats.ts';

/** Steps to the right, down and inwards, each -1, 0 or 1. */
export interface Move {
  right?: number;
  down?: number;
  zoom?: number;
}

const {
  onMove,
  spec,
  inLight,
  height = 320,
  canvas = false,
} = defineProps<{
  spec: ChartSpec;
  /** The same chart for a saved picture, which is always light, if `spec` has the theme's colours in it. */
  inLight?: () => ChartSpec;
  /** It grows in a tall window, unless it is `exact`. */
  height?: number;
  exact?: boolean;
  /** For many thousands of marks, which SVG draws slowly. */
  canvas?: boolean;
  /** Listening to `move` lets the chart take the focus, and be steered by keys. */
  onMove?: (move: Move) => unknown;
}>();
defineEmits<{ pick: [event: ECElementEvent]; brush: [event: unknown]; zoom: [event: unknown] }>();

const moves: Record<string, Move> = {
  ArrowLeft: { right: -1 },
  ArrowRight: { right: 1 },
  ArrowUp: { down: -1 },
  ArrowDown: { down: 1 },
  '+': { zoom: 1 },
  '-': { zoom: -1 },
};

function onKey(event: KeyboardEvent): void {
  const move = moves[event.key];
  if (!move || !onMove || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  onMove(move);
}

const drawing = useTemplateRef('drawing');

async function save(format: PictureFormat): Promise<void> {
  const file = await api.export.saveChart({
    name: spec.title,
    format,
    bytes: drawPicture(inLight?.() ?? spec, format, height, drawing.value?.adjustments()),
  });
  if (file) notify(`Saved ${file}`);
}
</script>

<template>
  <figure class="card" :aria-label="spec.title" :tabindex="onMove && 0" @keydown.self="onKey">
    <figcaption class="row">
      <div class="grow">
        <h2>{{ spec.title }}</h2>
        <p v-if="spec.caption" class="muted">{{ spec.caption }}</p>
      </div>
      <slot name="controls" />
      <ActionMenu label="Save chart" placement="bottom-end" :options="pictureFormats" @select="save">
        <IconButton :icon="Download" label="Save chart" />
      </ActionMenu>
    </figcaption>
    <div
      :style="{ height: exact ? `${height}px` : `clamp(${height}px, ${height / 9}vh, ${height * 1.6}px)` }"
    >
      <DeferredPart :key="themeName">
        <ChartDrawing
          ref="drawing"
          :spec="spec"
          :canvas="canvas"
          @click="$emit('pick', $event)"
          @axisareaselected="$emit('brush', $event)"
          @datazoom="$emit('zoom', $event)"
        />
      </DeferredPart>
    </div>
  </figure>
</template>

<style scoped>
figcaption.row {
  align-items: flex-start;
}
</style>
