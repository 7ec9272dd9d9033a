<script setup lang="ts">
import { isActive, type RunRecord } from '../../../electron/common/run.ts';
import type { GraphRecord } from '../../../electron/common/dataset.ts';
import { useProject } from '../../stores/project.ts';
import NetworkTab from './NetworkTab.vue';

defineProps<{ run: RunRecord }>();
const project = useProject();
</script>

<template>
  <NetworkTab
    v-if="run.status === 'done' || isActive(run)"
    :dataset="project.dataset(run.datasetId) as GraphRecord"
    :layout="run"
  />
</template>
