<script setup lang="ts">
// A stem for each row at its time, as tall as its amount.
import { computed } from 'vue';
import type { Evidence } from '../../../electron/analyses/mining/match/pages.ts';

const { evidence, width } = defineProps<{ evidence: Evidence; width: number }>();
const lit = defineModel<number>('lit');

const [SIDE, BASE, TALLEST] = [14, 58, 40];
const MOST_NUMBERED = 12;

const timed = computed(() => evidence.rows.filter(({ time }) => time !== undefined));
const stems = computed(() => {
  const times = timed.value.map(({ time }) => time!);
  const [first, last] = [Math.min(...times), Math.max(...times)];
  const most = Math.max(...timed.value.map(({ value = 0 }) => Math.abs(value)));
  return timed.value.map((row) => ({
    ...row,
    place: evidence.rows.indexOf(row) + 1,
    x: last > first ? SIDE + ((width - 2 * SIDE) * (row.time! - first)) / (last - first) : width / 2,
    y: BASE - TALLEST * (most > 0 ? Math.abs(row.value ?? 0) / most : 0.5),
  }));
});
/** Stems too close to be numbered apart share a label. */
const numbers = computed(() => {
  const crowds: (typeof stems.value)[] = [];
  for (const stem of stems.value.length <= MOST_NUMBERED ? stems.value : []) {
    if (stem.x - (crowds.at(-1)?.at(-1)?.x ?? -Infinity) < SIDE) crowds.at(-1)!.push(stem);
    else crowds.push([stem]);
  }
  return crowds.map((crowd) => ({
    x: crowd[0]!.x,
    y: Math.min(...crowd.map(({ y }) => y)),
    text: [...new Set([crowd[0]!.place, crowd.at(-1)!.place])].join('–'),
  }));
});
const ends = computed(() => {
  const column = evidence.columns.findIndex(({ key }) => key === 'time');
  return [timed.value[0]?.cells[column], timed.value.at(-1)?.cells[column]];
});
</script>

<template>
  <svg
    v-if="stems.length > 0"
    :width="width"
    :height="BASE + 20"
    role="img"
    :aria-label="`Timeline from ${ends[0]} to ${ends[1]}`"
  >
    <path :d="`M0 ${BASE}H${width}`" stroke="var(--border)" />
    <g
      v-for="{ row, x, y, cells } in stems"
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
    <text v-for="{ x, y, text } in numbers" :key="text" :x="x" :y="y - 7" text-anchor="middle">
      {{ text }}
    </text>
    <text x="0" :y="BASE + 15">{{ ends[0] }}</text>
    <text :x="width / 2" :y="BASE + 15" text-anchor="middle">Time</text>
    <text :x="width" :y="BASE + 15" text-anchor="end">{{ ends[1] }}</text>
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
