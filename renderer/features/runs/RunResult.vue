<script setup lang="ts">
import { ChartNoAxesColumn } from '@lucide/vue';
import { computed } from 'vue';
import { isActive, type RunRecord } from '../../../electron/common/run.ts';
import EmptyState from '../../components/EmptyState.vue';
import { screensOf } from '../../feature.ts';
import SpecResult from './SpecResult.vue';

const { run } = defineProps<{ run: RunRecord }>();
const screens = computed(() => screensOf(run.analysis));
</script>

<template>
  <component
    :is="screens.result ?? SpecResult"
    v-if="screens.early || run.result || run.history.length > 0"
    :run="run"
  />
  <EmptyState v-else-if="isActive(run)" :icon="ChartNoAxesColumn" title="No result yet">
    It will appear here. You can go on working meanwhile.
  </EmptyState>
  <EmptyState v-else :icon="ChartNoAxesColumn" title="No result"
    >The run stopped before it had one.</EmptyState
  >
  <section v-if="run.backend?.notes?.length" class="card stack tight" aria-label="Notes from Spark">
    <h2>On Spark</h2>
    <p v-for="note in run.backend.notes" :key="note" class="muted breakable">{{ note }}</p>
  </section>
</template>
