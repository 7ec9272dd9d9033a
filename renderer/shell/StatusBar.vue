<script setup lang="ts">
import { Check, ChevronUp, Cpu, X } from '@lucide/vue';
import { computed, h, type VNode } from 'vue';
import ActionMenu from '../components/controls/ActionMenu.vue';
import IconButton from '../components/controls/IconButton.vue';
import ProgressBar from '../components/ProgressBar.vue';
import { api, jobs } from '../rpc.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useProject } from '../stores/project.ts';
import { backendTitles, useRuns } from '../stores/runs.ts';
import { executorOf } from '../../electron/analyses/executors.ts';

const project = useProject();
const runs = useRuns();
const { show } = useNavigation();

const device = computed(() =>
  runs.backend === 'auto' ? runs.automatic : runs.devices.find(({ name }) => name === runs.backend),
);
const deviceText = computed(() => {
  if (!device.value) return 'Looking for devices…';
  return `${backendTitles[device.value.name]}: ${device.value.device ?? 'not available'}`;
});
const whyNotCuda = computed(() => {
  const cuda = runs.devices.find(({ name }) => name === 'cuda');
  if (!cuda || (cuda.available && device.value === cuda)) return '';
  return `CUDA is not used: ${cuda.reason ?? 'you chose another backend'}`;
});
const tick = (name: string) => (): VNode | null =>
  name === runs.backend ? h(Check, { size: 14, role: 'img', 'aria-label': 'Chosen' }) : null;
const choices = computed(() => [
  { key: 'auto', icon: tick('auto'), label: 'Automatic: the fastest available' },
  ...runs.devices.map(({ name, available, device: model }) => ({
    key: name,
    icon: tick(name),
    label: `${backendTitles[name]}: ${model ?? 'not available'}`,
    disabled: !available && !executorOf({ backend: name }).exportsJobs,
  })),
]);

function choose(backend: string): void {
  runs.backend = backend as typeof runs.backend;
}

const running = computed(() => runs.live && project.run(runs.live.runId));
const queued = computed(() => runs.active.filter(({ status }) => status === 'queued').length);
</script>

<template>
  <footer class="row ruled small unbroken bar" aria-label="Status">
    <ActionMenu label="Backends" placement="top-start" size="small" :options="choices" @select="choose">
      <button
        type="button"
        class="plain row part"
        :title="`Backend for new runs: ${backendTitles[runs.backend]}`"
      >
        <Cpu :size="13" />
        <span class="ellipsis">{{ deviceText }}</span>
        <ChevronUp :size="12" class="muted" />
      </button>
    </ActionMenu>
    <span class="grow ellipsis muted" :title="whyNotCuda">{{ whyNotCuda }}</span>
    <div v-for="[id, { title, progress }] in jobs" :key="id" class="row part" :title="progress?.stage">
      {{ title }}
      <ProgressBar class="meter" :label="title" :fraction="progress?.fraction" />
      <IconButton
        :icon="X"
        size="tiny"
        :label="`Stop ${title.toLowerCase()}`"
        @click="api.shell.cancelJob({ id })"
      />
    </div>
    <div v-if="running" class="row part">
      <button type="button" class="plain ellipsis" @click="show({ kind: 'run', id: running.id })">
        {{ running.name }}
      </button>
      <ProgressBar class="meter" :label="running.name" :fraction="runs.live?.progress?.fraction" />
      <button v-if="queued > 0" type="button" class="plain" @click="show({ kind: 'page', id: 'queue' })">
        {{ queued }} queued
      </button>
      <IconButton
        :icon="X"
        size="tiny"
        label="Stop all runs"
        @click="runs.cancel(runs.active.map(({ id }) => id))"
      />
    </div>
    <span v-else-if="jobs.size === 0" class="muted">Nothing running</span>
  </footer>
</template>

<style scoped>
.bar.row {
  gap: 18px;
  padding: 0 12px;
  background: var(--sidebar);
}

.part.row {
  gap: 6px;
  max-width: 36%;
}

.meter {
  flex: none;
  width: 80px;
}
</style>
