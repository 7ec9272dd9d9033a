<script setup lang="ts">
import { Gauge } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { formatBytes, formatCompact } from '../../../electron/common/format.ts';
import type { Speeds } from '../../../electron/common/backend/device.ts';
import IconButton from '../../components/controls/IconButton.vue';
import ProgressBar from '../../components/ProgressBar.vue';
import { backendTitles, useRuns } from '../../stores/runs.ts';
import { useSpeedTest } from './store.ts';

const runs = useRuns();
const test = useSpeedTest();

const measures: { key: keyof Speeds; title: string; text(rate: number): string }[] = [
  {
    key: 'ratings',
    title: 'ALS, 32 factors',
    text: (rate) => `${formatCompact(Math.round(rate))} ratings/s`,
  },
  { key: 'edges', title: 'Counting triangles', text: (rate) => `${formatCompact(Math.round(rate))} edges/s` },
  { key: 'bytes', title: 'Upload', text: (rate) => `${formatBytes(rate)}/s` },
];

function shareOfBest(speeds: Speeds, key: keyof Speeds): string {
  const rates = [...test.outcomes.values()].map((outcome) => ('value' in outcome ? outcome.value[key] : 0));
  return `${(100 * speeds[key]) / Math.max(...rates)}%`;
}

const busy = computed(() => runs.active.length > 0);
</script>

<template>
  <section class="card stack" aria-label="Speed test">
    <div class="row">
      <div class="grow">
        <h2>Speed test</h2>
        <p class="muted">
          {{
            busy
              ? 'Runs are under way, and would spoil the timings.'
              : 'Times each backend on generated data for a few seconds. Longer bars are faster.'
          }}
        </p>
      </div>
      <NButton v-if="test.current" size="small" @click="test.stop()">Stop</NButton>
      <IconButton
        v-else
        :icon="Gauge"
        size="small"
        :disabled="busy || runs.devices.length === 0"
        @click="test.start()"
      >
        Test the speed
      </IconButton>
    </div>
    <table v-if="test.outcomes.size > 0 || test.current">
      <thead>
        <tr class="muted">
          <th class="name">Backend</th>
          <th v-for="{ key, title } in measures" :key="key">{{ title }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="[name, outcome] in test.outcomes" :key="name" class="ruled">
          <th scope="row">{{ backendTitles[name] }}</th>
          <td v-if="'failure' in outcome" class="problem" :colspan="measures.length">
            {{ outcome.failure.message }}
          </td>
          <template v-else>
            <td v-for="{ key, text } in measures" :key="key">
              {{ text(outcome.value[key]) }}
              <div class="bar" :style="{ width: shareOfBest(outcome.value, key) }" />
            </td>
          </template>
        </tr>
        <tr v-if="test.current" class="ruled">
          <th scope="row">{{ backendTitles[test.current.name] }}</th>
          <td class="muted" :colspan="measures.length">
            {{ test.current.progress?.stage ?? 'Opening the device' }}…
            <ProgressBar label="Speed test" :fraction="test.current.progress?.fraction" />
          </td>
        </tr>
      </tbody>
    </table>
  </section>
</template>

<style scoped>
table {
  table-layout: fixed;
}

th,
td {
  padding: 6px 24px 6px 0;
}

thead th {
  padding-top: 0;
  font-weight: normal;
}

.name {
  width: 120px;
}

.bar {
  min-width: 2px;
  height: 4px;
  border-radius: 2px;
  background: var(--accent);
}
</style>
