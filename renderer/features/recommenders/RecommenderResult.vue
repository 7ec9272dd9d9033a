<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui';
import { computed } from 'vue';
import { hasParameter } from '../../../electron/analyses/experiments/sweep.ts';
import { curveCharts } from '../../../electron/analyses/recommenders/charts/curves.ts';
import { describeGain } from '../../../electron/analyses/recommenders/evaluate/tables.ts';
import { remarksOf } from '../../../electron/analyses/recommenders/printed.ts';
import { specNamed } from '../../../electron/analyses/specs.ts';
import { traitsOf, hasModel } from '../../../electron/analyses/recommenders/recommenders.ts';
import {
  baselineWarning,
  newcomersWarning,
  stoppedTooSoon,
  testWarnings,
} from '../../../electron/analyses/recommenders/evaluate/warnings.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import ChartCard from '../../components/ChartCard.vue';
import StatTiles from '../../components/StatTiles.vue';
import { useNavigation } from '../../stores/navigation.ts';
import { showSweepForm } from '../sweep/navigation.ts';
import { explicitStats, implicitStats } from './scores.ts';
import TestTables from './TestTables.vue';

const { run } = defineProps<{ run: RunRecord }>();

const traits = traitsOf(run);
const isExplicit = traits.task === 'rating';
const stats = computed(() => (isExplicit ? explicitStats : implicitStats)(run));
const unsound = computed(() => testWarnings(run).join(' '));
const beaten = computed(() => baselineWarning(run, traits));
const gain = computed(() => describeGain(run, traits));
const remarks = computed(() => remarksOf(run, traits));
const charts = computed(() => curveCharts(run, traits));

function showTab(tab: string): void {
  useNavigation().show({ kind: 'run', id: run.id, tab });
}
</script>

<template>
  <NAlert v-if="unsound" type="warning">
    <div class="row">
      <p class="grow">{{ unsound }}</p>
      <NButton
        v-if="newcomersWarning(run)"
        size="small"
        @click="useNavigation().runAgain(run, { split: 'last' })"
      >
        Split that way…
      </NButton>
    </div>
  </NAlert>
  <NAlert v-else-if="beaten" type="warning">
    <p v-if="stoppedTooSoon(run, traits.task!)">{{ beaten }} It may only need to train for longer.</p>
    <p v-else-if="!hasParameter(specNamed(run.analysis), 'lambda')">{{ beaten }}</p>
    <div v-else class="row">
      <p class="grow">{{ beaten }} Another λ is the likeliest cure.</p>
      <NButton size="small" @click="showSweepForm(run)">Sweep λ…</NButton>
    </div>
  </NAlert>
  <StatTiles :stats="stats" />
  <p v-if="gain || remarks">
    {{ gain }} <span class="muted">{{ remarks }}</span>
  </p>
  <div v-if="charts.length > 0" class="panels" :class="{ pair: charts.length > 1, even: isExplicit }">
    <ChartCard v-for="spec in charts" :key="spec.title" :spec="spec" :height="isExplicit ? 228 : 258" />
  </div>
  <TestTables v-if="run.result?.testRows" :run="run" />
  <div v-else-if="hasModel(run) && !run.result?.testRows" class="card row">
    <p class="grow muted">No rows were left to test this model on. It is ready to recommend.</p>
    <NButton @click="showTab('recommendations')">Look up a user</NButton>
    <NButton @click="showTab('batch')">Export every user’s list</NButton>
  </div>
</template>

<style scoped>
.pair {
  --shares: minmax(0, 2fr) minmax(0, 1fr);
}

.pair.even {
  --shares: repeat(2, minmax(0, 1fr));
}
</style>
