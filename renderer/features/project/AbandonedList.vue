<script setup lang="ts">
import { NButton } from 'naive-ui';
import type { AbandonedWork } from '../../../electron/common/project/state.ts';
import PopoverPanel from '../../components/controls/PopoverPanel.vue';
import { formatMoment } from '../../describe-run.ts';
import { projectNameOf, useProjectFile } from './store.ts';

const emit = defineEmits<{ recover: [] }>();
const file = useProjectFile();

function describe({ datasets, finishedRuns, interruptedRuns }: AbandonedWork): string {
  const runs = (count: number, state: string): string[] =>
    count > 0 ? [`${count} ${state} run${count === 1 ? '' : 's'}`] : [];
  const data =
    datasets.length > 2 || datasets.length === 0 ? `${datasets.length} datasets` : datasets.join(', ');
  return [data, ...runs(finishedRuns, 'finished'), ...runs(interruptedRuns, 'interrupted')].join(' · ');
}

function recover(work: AbandonedWork): Promise<void> {
  emit('recover');
  return file.settle('recover', work);
}
</script>

<template>
  <div v-for="work in file.abandoned" :key="work.key" class="card row">
    <div class="grow">
      <p class="ellipsis" :title="work.file ?? undefined">
        <strong>{{ work.file ? projectNameOf(work.file) : 'Untitled' }}</strong>
        <span class="muted"> · {{ formatMoment(work.changedAt) }}</span>
      </p>
      <p class="muted">{{ describe(work) }}</p>
    </div>
    <NButton type="primary" @click="recover(work)">Recover</NButton>
    <PopoverPanel label="Discard this work?">
      <template #trigger><NButton>Discard…</NButton></template>
      <div class="row">
        This cannot be undone.
        <NButton size="small" type="error" @click="file.settle('discard', work)">Discard for good</NButton>
      </div>
    </PopoverPanel>
  </div>
</template>
