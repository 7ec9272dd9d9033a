<script setup lang="ts">
import { computed } from 'vue';
import { shownVertex, type Evidence } from '../../../electron/analyses/mining/match/pages.ts';
import { formatAmount, formatCount } from '../../../electron/common/format.ts';
import { layOutFlow, PILL_HEIGHT, type Arc } from './flow-layout.ts';

/** `lit` is the row that the user points at, and `roles` has the pattern's name for a vertex, by its code. */
const { evidence, width, roles } = defineProps<{
  evidence: Evidence;
  width: number;
  directed: boolean;
  roles?: Record<number, string>;
  lit?: number;
}>();
defineEmits<{ explore: [id: string] }>();

const layout = computed(() => {
  const names = evidence.vertices.map(({ code, name }) => (roles?.[code] ? `${roles[code]}: ${name}` : name));
  return layOutFlow(evidence, names, width);
});

function labelOf({ rows }: Arc): string {
  const sum = rows.reduce((total, { value = 0 }) => total + value, 0);
  const amount = rows.some(({ value }) => value !== undefined) ? formatAmount(sum) : '';
  return rows.length === 1 ? amount : amount ? `${amount} (${rows.length})` : `${rows.length} rows`;
}
</script>

<template>
  <svg
    :width="width"
    :height="layout.height"
    :viewBox="`0 0 ${width} ${layout.height}`"
    role="group"
    aria-label="From source to sink"
  >
    <g
      v-for="arc in layout.arcs"
      :key="`${arc.from} ${arc.to}`"
      class="arc"
      :class="{ lit: arc.rows.some(({ row }) => row === lit) }"
    >
      <path :d="arc.path" fill="none" stroke="currentColor" />
      <path
        :d="directed ? 'M0 0L-8 -4V4Z' : 'M0 0H-8'"
        :transform="arc.head"
        fill="currentColor"
        :stroke="directed ? 'none' : 'currentColor'"
      />
    </g>
    <text v-for="arc in layout.arcs" :key="`${arc.from} ${arc.to}`" v-bind="arc.label" class="amount">
      {{ labelOf(arc) }}
    </text>
    <g
      v-for="{ vertex, x, y, width: own, text } in layout.pills"
      :key="vertex"
      class="account"
      role="button"
      tabindex="0"
      :aria-label="`Explore ${shownVertex(evidence.vertices[vertex]!)}`"
      @click="$emit('explore', evidence.vertices[vertex]!.id)"
      @keydown.enter="$emit('explore', evidence.vertices[vertex]!.id)"
    >
      <title>Explore {{ shownVertex(evidence.vertices[vertex]!) }}</title>
      <rect
        :x="x - own / 2"
        :y="y - PILL_HEIGHT / 2"
        :width="own"
        :height="PILL_HEIGHT"
        :rx="PILL_HEIGHT / 2"
      />
      <text :x="x" :y="y">{{ text }}</text>
    </g>
    <text v-for="{ x, y, count } in layout.rest" :key="x" :x="x" :y="y" class="amount">
      and {{ formatCount(count) }} more
    </text>
  </svg>
</template>

<style scoped>
svg {
  display: block;
  overflow: visible;
}

text {
  font-size: 12px;
  text-anchor: middle;
  dominant-baseline: central;
}

.arc {
  color: var(--accent);
  stroke-width: 1.5;
}

.arc.lit {
  color: var(--text);
  stroke-width: 3;
}

.amount {
  fill: var(--muted);
  font-size: 11px;
  paint-order: stroke;
  stroke: var(--surface);
  stroke-width: 3;
}

.account {
  fill: var(--text);
  cursor: pointer;
}

.account rect {
  fill: var(--background);
  stroke: var(--accent);
}

.account:hover rect {
  stroke-width: 2;
}
</style>
