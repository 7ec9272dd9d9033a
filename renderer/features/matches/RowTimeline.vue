<script setup lang="ts">
import { computed } from 'vue';
import {
  BASE,
  layOutTimeline,
  TIMELINE_HEIGHT,
} from '../../../electron/analyses/mining/evidence/timeline-layout.ts';
import type { Evidence } from '../../../electron/analyses/mining/match/pages.ts';

const { evidence, width } = defineProps<{ evidence: Evidence; width: number }>();
const lit = defineModel<number>('lit');

const layout = computed(() => layOutTimeline(evidence, width));
</script>

<template>
  <svg v-if="layout" :width="width" :height="TIMELINE_HEIGHT" role="img" :aria-label="layout.description">
    <path :d="`M0 ${BASE}H${width}`" stroke="var(--border)" />
    <g
      v-for="{ row, x, y, cells } in layout.stems"
      :key="row"
      class="stem"
      :class="{ lit: row === lit }"
      @pointerenter="lit = row"
      @pointerleave="lit = undefined"
    >
      <title>{{ cells.join(' · ') }}</title>
      <path :d="`M${x} ${BASE}V${y}`" stroke="currentColor" />
      <circle :cx="x" :cy="y" r="3.5" fill="currentColor" />
    </g>
    <text v-for="({ x, y, text, anchor }, at) in layout.labels" :key="at" :x="x" :y="y" :text-anchor="anchor">
      {{ text }}
    </text>
  </svg>
</template>

<style scoped>
svg {
  display: block;
}

text {
  fill: var(--muted);
  font-size: 11px;
}

.stem {
  color: var(--accent);
}

.stem.lit {
  color: var(--text);
  stroke-width: 3;
}
</style>
