<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import {
  patternOf,
  type FrequentPattern,
} from '../../../electron/analyses/mining/frequent/labelled-shape.ts';
import { formatCount } from '../../../electron/common/format.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import PatternPicture from '../../components/pattern/PatternPicture.vue';
import { useNavigation } from '../../stores/navigation.ts';
import { countMatches, listMatches } from '../matches/match-runs.ts';
import { queryFor } from './gallery.ts';

const { run, found } = defineProps<{
  run: RunRecord;
  found: FrequentPattern;
  highest: number;
  picture: { width: number; height: number };
}>();
const { show } = useNavigation();

const pattern = computed(() => patternOf(found));
const query = computed(() => queryFor(found, run));
</script>

<template>
  <li class="card" :aria-label="query.pattern">
    <div class="row picture" :title="query.pattern">
      <PatternPicture :pattern="pattern" v-bind="picture" />
    </div>
    <p class="row">
      <span class="muted grow small">Support</span>
      <b>{{ formatCount(found.support) }}</b>
    </p>
    <div class="track"><div :style="{ width: `${(100 * found.support) / highest}%` }" /></div>
    <div class="row actions">
      <NButton size="tiny" quaternary @click="countMatches(run.datasetId, query)">Count</NButton>
      <NButton size="tiny" quaternary @click="listMatches(run.datasetId, query)">List</NButton>
      <NButton
        size="tiny"
        quaternary
        @click="show({ kind: 'new-run', datasetId: run.datasetId, analysis: 'match', parameters: query })"
        >Edit</NButton
      >
    </div>
  </li>
</template>

<style scoped>
li.card {
  padding: 10px 10px 5px;
}

.picture {
  justify-content: center;
  margin-bottom: 6px;
}

.track,
.track div {
  height: 3px;
  border-radius: 2px;
  background: var(--border);
}

.track div {
  background: var(--accent);
}

.actions {
  justify-content: space-between;
  gap: 0;
  margin: 5px -6px 0;
}
</style>
