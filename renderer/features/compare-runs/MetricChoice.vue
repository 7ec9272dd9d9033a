<script setup lang="ts">
import type { Metric } from '../../../electron/analyses/experiments/metrics.ts';
import SelectBox from '../../components/controls/SelectBox.vue';

defineProps<{ metric: Metric; offered: Metric[] }>();
defineEmits<{ choose: [key: string] }>();
</script>

<template>
  <SelectBox
    :width="170"
    label="Figure to compare"
    :value="metric.key"
    :options="offered.map(({ key, title }) => ({ value: key, label: title }))"
    @update:value="$emit('choose', $event)"
  />
</template>
