<script setup lang="ts">
import { pictureMarks } from '../../../electron/analyses/mining/pattern/marks.ts';
import type { Pattern } from '../../../electron/analyses/mining/pattern/pattern.ts';
import { printPattern } from '../../../electron/analyses/mining/pattern/print.ts';
import { useDeferred } from '../use-deferred.ts';
import ChipShape from './ChipShape.vue';
import EdgeShape from './EdgeShape.vue';

const props = defineProps<{ pattern: Pattern; width: number; height: number; named?: boolean }>();
const marks = useDeferred(() => pictureMarks(props.pattern, props));
</script>

<template>
  <svg :width="width" :height="height" role="img" :aria-label="printPattern(pattern)">
    <EdgeShape v-for="(mark, at) in marks?.edges" :key="`edge ${at}`" :mark="mark" />
    <ChipShape v-for="(chip, at) in marks?.vertices" :key="at" :chip="chip" />
  </svg>
</template>

<style scoped>
svg {
  display: block;
  flex: none;
  overflow: visible;
  color: var(--muted);
  stroke-width: 1.3;
}
</style>
