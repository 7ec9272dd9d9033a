<script setup lang="ts">
import { computed } from 'vue';
import type { Interval } from '../../electron/analyses/recommenders/evaluate/bootstrap.ts';

/** `among` share its scale. */
const { among, marksZero } = defineProps<{ interval: Interval; among: Interval[]; marksZero?: boolean }>();

const place = computed(() => {
  const ends = among.flatMap(({ low, high }) => [low, high]).concat(marksZero ? 0 : []);
  const least = Math.min(...ends);
  const width = Math.max(...ends) - least;
  return (value: number): string => `${width > 0 ? 3 + (94 * (value - least)) / width : 50}%`;
});
</script>

<template>
  <svg aria-hidden="true">
    <line v-if="marksZero" class="zero" :x1="place(0)" :x2="place(0)" y1="0" y2="14" />
    <line :x1="place(interval.low)" :x2="place(interval.high)" y1="7" y2="7" />
    <circle :cx="place(interval.mean)" cy="7" r="3.5" />
  </svg>
</template>

<style scoped>
svg {
  display: block;
  flex: none;
  width: 170px;
  height: 14px;
  fill: var(--accent);
}

line {
  stroke: var(--accent);
  stroke-linecap: round;
  stroke-opacity: 0.45;
  stroke-width: 3;
}

.zero {
  stroke: var(--text);
  stroke-width: 1;
}
</style>
