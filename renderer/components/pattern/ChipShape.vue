<script setup lang="ts">
import { LABEL_INK } from '../../../electron/common/charts/label-colours.ts';
import type { Chip } from '../../../electron/analyses/mining/pattern/marks.ts';

/** `halo` adds an outline of that class, for the caller to style. */
defineProps<{ chip: Chip; halo?: boolean }>();
</script>

<template>
  <g :transform="`translate(${chip.x} ${chip.y})`">
    <rect
      v-for="layer in halo ? ['halo', 'body'] : ['body']"
      :key="layer"
      :class="layer"
      :x="-chip.width / 2"
      :y="-chip.radius"
      :width="chip.width"
      :height="2 * chip.radius"
      :rx="chip.corner"
      :fill="chip.colour ?? 'var(--accent)'"
    />
    <text
      v-if="chip.text"
      :fill="chip.colour ? LABEL_INK : 'var(--surface)'"
      :font-size="chip.fontSize"
      dy="-0.03em"
      text-anchor="middle"
      dominant-baseline="central"
      >{{ chip.text }}</text
    >
  </g>
</template>
