<script setup lang="ts">
// Tells of a run whose device was lost while the user was looking elsewhere.
import { NAlert, NButton } from 'naive-ui';
import { computed, ref, watch } from 'vue';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import { useRuns } from '../../stores/runs.ts';

/** Kept across a reload of the page, which is one way to lose a WebGPU device. */
const RUNNING = 'running';

const project = useProject();
const runs = useRuns();
const navigation = useNavigation();
const lostId = ref<string>();

watch(
  () => project.runs,
  () => {
    const before = project.run(sessionStorage.getItem(RUNNING) ?? '');
    if (before?.failure?.code === 'device') lostId.value = before.id;
    const now = runs.active.find(({ status }) => status === 'running') ?? runs.active[0];
    sessionStorage.setItem(RUNNING, now?.id ?? '');
  },
);

const lost = computed(() => {
  const run = project.run(lostId.value ?? '');
  return run?.failure?.code === 'device' ? run : undefined;
});
watch([lost, () => navigation.run], () => {
  if (lost.value && navigation.run?.id === lost.value.id) lostId.value = undefined;
});
</script>

<template>
  <NAlert v-if="lost" class="notice" type="error" closable @close="lostId = undefined">
    <h2>The device failed during {{ lost.name }}</h2>
    <p>Your project is unharmed, and the run can go on with another backend.</p>
    <NButton class="show" size="small" @click="navigation.show({ kind: 'run', id: lost.id })">
      Show the run
    </NButton>
  </NAlert>
</template>

<style scoped>
.notice.n-alert {
  position: fixed;
  right: 16px;
  bottom: 40px;
  z-index: 10;
  width: 380px;
  background: var(--surface);
  box-shadow: 0 4px 16px rgb(0 0 0 / 20%);
}

.show {
  margin-top: 8px;
}
</style>
