<script setup lang="ts">
import type { EdgeMark } from '../../../electron/analyses/mining/pattern/marks.ts';
import ChipShape from './ChipShape.vue';

/** Drawn in the current colour and stroke width, unless it is absent. */
defineProps<{ mark: EdgeMark }>();
</script>

<template>
  <g :class="{ absent: mark.absent }">
    <path class="line" :d="mark.line" fill="none" stroke="currentColor" />
    <path v-if="mark.arrow" :d="mark.arrow" fill="currentColor" />
    <ChipShape v-if="mark.label" :chip="mark.label" />
  </g>
</template>

<style scoped>
.absent {
  color: var(--danger);
}

.absent .line {
  stroke-dasharray: 4 3;
}
</style>
