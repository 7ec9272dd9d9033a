<script setup lang="ts">
import { computed } from 'vue';
import type { DatasetRecord } from '../../electron/common/dataset.ts';
import { formatSeconds } from '../../electron/common/format.ts';
import { FOLLOW_DIRECTION } from '../../electron/common/graphs/direction.ts';
import { directionUsed, titleOf } from '../../electron/analyses/results.ts';
import { isActive, type RunRecord } from '../../electron/common/run.ts';
import PageFrame from '../components/PageFrame.vue';
import RunStatus from '../components/RunStatus.vue';
import TabStrip from '../components/TabStrip.vue';
import { changedParameters } from '../describe-run.ts';
import { applicable, contributions } from '../feature.ts';
import { useNavigation } from '../stores/navigation.ts';
import { backendTitles } from '../stores/runs.ts';
import ActionButtons from './ActionButtons.vue';
import RunState from './RunState.vue';

const { run, dataset, tab } = defineProps<{ run: RunRecord; dataset: DatasetRecord; tab?: string }>();
const { show } = useNavigation();

const changes = computed(() => {
  const others = changedParameters(run).filter((text) => !text.startsWith(FOLLOW_DIRECTION));
  return [directionUsed(run, dataset) ?? [], others].flat().join(' · ');
});
const tabs = computed(() => applicable(contributions('runTabs'), run));
const current = computed(() => tabs.value.find(({ id }) => id === tab) ?? tabs.value[0]!);
</script>

<template>
  <PageFrame :title="run.name" :detail="titleOf(run)">
    <template #subtitle>
      <RunStatus :status="run.status" role="status" />
      <span v-if="run.seconds && run.backend && !isActive(run)">
        {{ run.status === 'done' ? 'in' : 'after' }}
        {{ formatSeconds(run.seconds.load + run.seconds.compute) }} on
        {{ backendTitles[run.backend.name] }}
      </span>
      ·
      <button type="button" class="plain ellipsis link" @click="show({ kind: 'dataset', id: dataset.id })">
        {{ dataset.name }}
      </button>
      <span v-if="changes" class="ellipsis changes" :title="changes">· {{ changes }}</span>
    </template>
    <template #actions><ActionButtons :subject="run" /></template>
    <template #tabs>
      <TabStrip
        :tabs="tabs"
        :model-value="current.id"
        @update:model-value="show({ kind: 'run', id: run.id, tab: $event })"
      />
    </template>
    <RunState :run="run" />
    <component :is="current.component" :key="current.id" :run="run" />
  </PageFrame>
</template>

<style scoped>
.changes {
  flex: 1;
}
</style>
