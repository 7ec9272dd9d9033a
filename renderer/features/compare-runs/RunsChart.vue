<script setup lang="ts">
// A chart of many runs, where a click on one opens it.
import type { ECElementEvent } from 'echarts/core';
import type { ChartSpec } from '../../../electron/common/charts/chart.ts';
import type { RunMark } from '../../../electron/analyses/experiments/charts.ts';
import ChartCard from '../../components/ChartCard.vue';
import { useNavigation } from '../../stores/navigation.ts';

const { height = 240 } = defineProps<{ spec: ChartSpec; height?: number }>();
const { show } = useNavigation();

function open({ data }: ECElementEvent): void {
  const id = (data as Partial<RunMark> | undefined)?.runId;
  if (id) show({ kind: 'run', id });
}
</script>

<template>
  <ChartCard :spec="spec" :height="height" canvas @pick="open" />
</template>
