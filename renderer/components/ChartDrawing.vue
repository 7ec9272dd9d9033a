<script setup lang="ts">
// ECharts lays a whole chart out at every change, so each change of option or size has a task of its own.
import type { Payload } from 'echarts/core';
import { onBeforeUnmount, useTemplateRef, watch } from 'vue';
import VChart from 'vue-echarts';
import { chartTheme, windowOption, type ChartSpec } from '../../electron/common/charts/chart.ts';
import { themeName } from '../theme.ts';
import { useBox } from './use-box.ts';
import { useDeferred } from './use-deferred.ts';

const { spec, canvas } = defineProps<{ spec: ChartSpec; canvas: boolean }>();

const option = useDeferred(() => windowOption(spec));
const theme = chartTheme(themeName.value);
const initOptions = { renderer: canvas ? 'canvas' : 'svg' } as const;
const drawing = useTemplateRef<InstanceType<typeof VChart>>('drawing');

const box = useBox(() => drawing.value?.$el as Element | undefined);
watch(
  useDeferred(() => box.value),
  (now) => {
    const chart = drawing.value?.chart;
    if (!now || !chart) return;
    if (Math.round(now.width) !== chart.getWidth() || Math.round(now.height) !== chart.getHeight())
      chart.resize();
  },
);

const brushes = new Map<string, Payload>();
function onBrush(event: unknown): void {
  const { parallelAxisId, intervals } = event as { parallelAxisId: string; intervals: number[][] };
  brushes.set(parallelAxisId, { type: 'axisAreaSelect', parallelAxisId, intervals });
}

/** What the user has done to the chart since it was drawn, as actions that do the same to a copy. */
function adjustments(): Payload[] {
  const { legend = [], dataZoom = [] } = (drawing.value?.chart?.getOption() ?? {}) as {
    legend?: { selected: Record<string, boolean> }[];
    dataZoom?: { start: number; end: number }[];
  };
  const hidden = legend.flatMap(({ selected }) => Object.keys(selected).filter((name) => !selected[name]));
  return [
    ...hidden.map((name) => ({ type: 'legendUnSelect', name })),
    ...dataZoom.map(({ start, end }, dataZoomIndex) => ({ type: 'dataZoom', dataZoomIndex, start, end })),
    ...brushes.values(),
  ];
}
defineExpose({ adjustments });

// A canvas is painted over several frames, and ECharts throws if it is disposed of before the last.
onBeforeUnmount(() => canvas && drawing.value?.chart?.clear());
</script>

<template>
  <VChart
    ref="drawing"
    :option="option"
    :theme="theme"
    :init-options="initOptions"
    :aria-busy="!option"
    @axisareaselected="onBrush"
  />
</template>
