<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui';
import { computed, onUnmounted, ref } from 'vue';
import { specOf } from '../../electron/analyses/specs.ts';
import type { ErrorCode } from '../../electron/common/errors.ts';
import { asSentence } from '../../electron/common/format.ts';
import type { RunRecord } from '../../electron/common/run.ts';
import TaskProgress from '../components/TaskProgress.vue';
import { screensOf } from '../feature.ts';
import { useProject } from '../stores/project.ts';
import { useNavigation } from '../stores/navigation.ts';
import { backendTitles, localBackends, useRuns } from '../stores/runs.ts';

const { run } = defineProps<{ run: RunRecord }>();
const runs = useRuns();

const failureTitles: Partial<Record<ErrorCode, string>> = {
  input: 'This run cannot be done as it was asked',
  'out-of-memory': 'There was not enough memory',
  storage: 'The disk could not be read or written',
  device: 'The device failed',
};

const now = ref(Date.now());
const clock = setInterval(() => (now.value = Date.now()), 500);
onUnmounted(() => clearInterval(clock));

const live = computed(() => (runs.live?.runId === run.id ? runs.live : undefined));
const kept = computed(() => {
  if (!live.value || run.history.length === 0) return undefined;
  return screensOf(run.analysis).stopKeeps ?? specOf(run)?.keptIfStopped?.(run)?.name;
});
/** A log follows the message, after a blank line. */
const failure = computed(() => {
  const [message = '', ...log] = run.failure?.message.split('\n\n') ?? [];
  return { message: log.length > 0 ? message : asSentence(message), log: log.join('\n\n') };
});
/** The backends on this computer that may succeed where the run's did not. */
const others = computed(() => {
  if (useProject().dataset(run.datasetId)?.location) return [];
  const tried = run.backend?.name ?? run.requested.backend;
  const code = run.failure?.code;
  const neverOpened = !run.backend && tried !== 'auto';
  if (tried === 'cpu' || !(neverOpened || code === 'device' || code === 'out-of-memory')) return [];
  return runs.devices.filter(
    ({ name, available, software }) =>
      available && !software && name !== tried && localBackends.includes(name),
  );
});
</script>

<template>
  <div v-if="run.status === 'running' || run.status === 'queued'" class="card">
    <TaskProgress
      :progress="
        run.status === 'queued' ? { stage: 'Waiting for the runs ahead of it', fraction: 0 } : live?.progress
      "
      :seconds-spent="live && Math.floor((now - live.startedAt) / 1000)"
      :seconds-left="live?.secondsLeft"
      :cancel-label="kept && `Stop, and keep ${kept}`"
      @cancel="runs.cancel([run.id])"
    />
  </div>
  <NAlert v-else-if="run.failure" type="error">
    <div class="row">
      <div class="grow">
        <h2>{{ failureTitles[run.failure.code] ?? 'The run failed' }}</h2>
        <p>{{ failure.message }}</p>
        <p v-if="run.failure.code === 'device'" class="muted">
          Your project is unharmed. The run can go on from its last checkpoint, or from the start if it has
          none.
        </p>
      </div>
      <NButton v-for="{ name } in others" :key="name" size="small" @click="runs.resume(run.id, name)">
        Go on with {{ name === 'cpu' ? 'the CPU' : backendTitles[name] }}
      </NButton>
      <!-- The same request would be refused again. -->
      <NButton
        v-if="run.failure.code === 'input' && !failure.log"
        size="small"
        @click="useNavigation().runAgain(run)"
      >
        Change the settings…
      </NButton>
      <NButton v-else size="small" @click="runs.resume(run.id)">Try again</NButton>
    </div>
    <pre v-if="failure.log" class="small breakable log" role="log" aria-label="Log" tabindex="0">{{
      failure.log
    }}</pre>
  </NAlert>
  <div v-else-if="run.status !== 'done'" class="card row">
    <p class="grow">
      {{
        run.status === 'cancelled'
          ? 'This run was cancelled.'
          : 'This run was interrupted before it finished.'
      }}
      <span class="muted">It resumes from its last checkpoint, or from the start if it has none.</span>
    </p>
    <NButton size="small" @click="runs.resume(run.id)">Resume</NButton>
  </div>
</template>

<style scoped>
.log {
  max-height: 280px;
  margin: 10px 0 0;
  overflow: auto;
  padding: 8px 10px;
  border: 1px solid var(--border);
  border-radius: 6px;
  background: var(--surface);
  white-space: pre-wrap;
}
</style>
