<script setup lang="ts">
import { computed } from 'vue';
import {
  ARROWHEADS,
  layOutFlow,
  PILL_HEIGHT,
} from '../../../electron/analyses/mining/evidence/flow-layout.ts';
import { shownVertex, type Evidence } from '../../../electron/analyses/mining/match/pages.ts';
import { formatCount } from '../../../electron/common/format.ts';

/** `lit` is the row that the user points at, and `roles` has the pattern's name for a vertex, by its code. */
const { evidence, width, roles } = defineProps<{
  evidence: Evidence;
  width: number;
  directed: boolean;
  roles?: Record<number, string>;
  lit?: number;
}>();
defineEmits<{ explore: [id: string] }>();

const layout = computed(() => layOutFlow(evidence, width, roles));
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
        :d="ARROWHEADS[directed ? 'directed' : 'undirected']"
        :transform="arc.head"
        fill="currentColor"
        :stroke="directed ? 'none' : 'currentColor'"
      />
    </g>
    <text v-for="arc in layout.arcs" :key="`${arc.from} ${arc.to}`" v-bind="arc.label" class="amount">
      {{ arc.text }}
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
