<script lang="ts">
import { CircleCheck, CircleDot, CirclePause, CircleSlash, Clock, TriangleAlert } from '@lucide/vue';
import type { Component } from 'vue';
import type { RunStatus } from '../../electron/common/run.ts';

// Each has a shape of its own, so that none is told by colour alone.
const looks: Record<RunStatus, { title: string; icon: Component; colour: string }> = {
  queued: { title: 'Queued', icon: Clock, colour: 'muted' },
  running: { title: 'Running', icon: CircleDot, colour: 'accent' },
  done: { title: 'Done', icon: CircleCheck, colour: 'success' },
  cancelled: { title: 'Cancelled', icon: CircleSlash, colour: 'muted' },
  interrupted: { title: 'Interrupted', icon: CirclePause, colour: 'warning' },
  failed: { title: 'Failed', icon: TriangleAlert, colour: 'danger' },
};
</script>

<script setup lang="ts">
defineProps<{ status: RunStatus; iconOnly?: boolean }>();
</script>

<template>
  <span
    class="status"
    :style="{ color: `var(--${looks[status].colour})` }"
    v-bind="iconOnly ? { role: 'img', 'aria-label': looks[status].title, title: looks[status].title } : {}"
  >
    <component :is="looks[status].icon" :size="14" />
    <template v-if="!iconOnly">{{ looks[status].title }}</template>
  </span>
</template>

<style scoped>
.status {
  display: inline-flex;
  align-items: center;
  gap: 5px;
  vertical-align: top;
}
</style>
