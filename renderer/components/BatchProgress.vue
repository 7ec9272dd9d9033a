<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { formatCount } from '../../electron/common/format.ts';
import { canResume, isActive, type RunRecord } from '../../electron/common/run.ts';
import { useRuns } from '../stores/runs.ts';
import ProgressBar from './ProgressBar.vue';

/** How far some runs have come, with a way to stop or to finish them. `name` is their sweep's. */
const { runs: batch } = defineProps<{ runs: RunRecord[]; name?: string }>();
const runs = useRuns();

const active = computed(() => batch.filter(isActive));
const unfinished = computed(() => batch.filter(canResume));
const failure = computed(() => batch.find((run) => run.failure)?.failure);
const words = computed(() => {
  const byStatus = Map.groupBy(batch, ({ status }) => status);
  const others = (['failed', 'cancelled', 'interrupted'] as const).flatMap((status) =>
    byStatus.has(status) ? `${formatCount(byStatus.get(status)!.length)} ${status}` : [],
  );
  return [
    `${formatCount(byStatus.get('done')?.length ?? 0)} of ${formatCount(batch.length)} done`,
    ...others,
  ].join(' · ');
});
const fraction = computed(() => {
  const isOurs = active.value.some(({ id }) => id === runs.live?.runId);
  return (
    (batch.length - active.value.length + ((isOurs && runs.live?.progress?.fraction) || 0)) / batch.length
  );
});

async function resume(): Promise<void> {
  await Promise.all(unfinished.value.map(({ id }) => runs.resume(id)));
}
</script>

<template>
  <section
    v-if="active.length + unfinished.length > 0"
    class="card slim row unbroken"
    :aria-label="`Progress of ${name ?? 'these runs'}`"
  >
    <div class="grow">
      <p class="row">
        <strong v-if="name">{{ name }}</strong>
        <span>{{ words }}</span>
        <span v-if="failure" class="grow ellipsis problem" :title="failure.message">{{
          failure.message
        }}</span>
      </p>
      <ProgressBar v-if="active.length > 0" class="bar" :label="words" :fraction="fraction" />
    </div>
    <slot />
    <NButton v-if="active.length > 0" size="small" @click="runs.cancel(active.map(({ id }) => id))">
      {{ name ? 'Cancel sweep' : 'Cancel these runs' }}
    </NButton>
    <NButton v-else size="small" @click="resume">
      {{ unfinished.every((run) => run.failure) ? 'Try again' : 'Resume the rest' }}
    </NButton>
  </section>
</template>

<style scoped>
.bar {
  margin: 5px 8px 2px 0;
}
</style>
