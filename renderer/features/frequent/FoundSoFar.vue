<script setup lang="ts">
import { computed } from 'vue';
import { formatSize, type FinishedSize } from '../../../electron/analyses/mining/frequent/labelled-shape.ts';
import { parsePattern } from '../../../electron/analyses/mining/pattern/parse.ts';
import { formatCount, formatQuantity } from '../../../electron/common/format.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import PatternPicture from '../../components/pattern/PatternPicture.vue';
import { PICTURES } from './gallery.ts';
import PatternGrid from './PatternGrid.vue';

const { run } = defineProps<{ run: RunRecord }>();

const sizes = computed(() =>
  (run.history as FinishedSize[]).map((size) => ({ ...size, pattern: parsePattern(size.leader) })),
);
// A size that does not change as patterns grow keeps the cards still.
const picture = run.parameters.edgeLabel ? PICTURES.large : PICTURES.medium;
</script>

<template>
  <p class="muted">The sizes that are finished, each with its most frequent pattern</p>
  <PatternGrid aria-label="Found so far" :picture-width="picture.width">
    <li v-for="{ edges, patterns, pattern, support } in sizes" :key="edges" class="card stack tight">
      <p>
        <b>{{ formatQuantity(patterns, 'pattern') }}</b>
        <span class="muted"> of {{ formatSize(edges, run.parameters.arcs === true) }}</span>
      </p>
      <PatternPicture :pattern="pattern" v-bind="picture" />
      <p class="row">
        <span class="muted grow small">Support</span>
        <b>{{ formatCount(support) }}</b>
      </p>
    </li>
  </PatternGrid>
</template>

<style scoped>
li.card {
  padding: 10px;
}

svg {
  align-self: center;
}
</style>
