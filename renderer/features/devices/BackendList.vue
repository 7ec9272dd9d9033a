<script setup lang="ts">
import { CircleCheck, CircleSlash } from '@lucide/vue';
import { computed } from 'vue';
import type { BackendChoice } from '../../../electron/common/backend/device.ts';
import { backendTitles, useRuns } from '../../stores/runs.ts';
import { executorOf } from '../../../electron/analyses/executors.ts';

interface Option {
  name: BackendChoice['backend'];
  text: string;
  available?: boolean;
}

const runs = useRuns();

const options = computed((): Option[] => {
  const rule = 'CUDA, then WebGPU on a graphics card, then the CPU.';
  const now = runs.automatic ? `Chosen here: ${backendTitles[runs.automatic.name]}.` : '';
  return [
    { name: 'auto', text: `${rule} ${now}` },
    ...runs.devices.map(({ name, available, device, reason, software }) => ({
      name,
      available,
      text: software
        ? `${device}. It is slow, so it is used only when you choose it.`
        : (device ?? reason ?? ''),
    })),
  ];
});
</script>

<template>
  <section class="card" role="radiogroup" aria-label="Backend for new runs">
    <h2>Backend for new runs</h2>
    <label
      v-for="{ name, text, available } in options"
      :key="name"
      class="option ruled"
      :class="{ muted: available === false }"
    >
      <input
        v-model="runs.backend"
        type="radio"
        name="backend"
        :value="name"
        :disabled="available === false && !executorOf({ backend: name }).exportsJobs"
      />
      <h3>{{ backendTitles[name] }}</h3>
      <span class="breakable">{{ text }}</span>
      <span v-if="available" class="row found"><CircleCheck :size="14" />Available</span>
      <span v-else-if="available === false" class="row"><CircleSlash :size="14" />Not available</span>
    </label>
    <p v-if="runs.devices.length === 0" class="muted" role="status">Looking for devices…</p>
  </section>
</template>

<style scoped>
h2 {
  margin-bottom: 8px;
}

.option {
  display: grid;
  grid-template-columns: 16px 84px 1fr 110px;
  align-items: center;
  gap: 10px;
  padding: 8px 0;
}

.option:last-child {
  padding-bottom: 0;
}

.option:not(.muted) {
  cursor: pointer;
}

input {
  accent-color: var(--accent);
}

.found {
  color: var(--success);
}
</style>
