<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { formatEstimate } from '../../electron/common/count-estimate.ts';
import { formatCount, formatSeconds } from '../../electron/common/format.ts';
import type { Progress } from '../../electron/common/progress.ts';
import ProgressBar from './ProgressBar.vue';

const props = defineProps<{
  progress?: Progress;
  secondsSpent?: number;
  secondsLeft?: number;
  /** Listening to `cancel` adds the button. */
  onCancel?: () => unknown;
  cancelLabel?: string;
}>();

const wholeSeconds = (seconds: number): string =>
  formatSeconds(Math.max(1, Math.round(seconds))).replace('.0', '');

const stage = computed(() => props.progress?.stage ?? 'Starting');
const figures = computed(() => {
  const { progress, secondsSpent = 0, secondsLeft } = props;
  const parts = [
    progress?.count && `${formatCount(progress.count)} found`,
    progress?.estimate && `${formatEstimate(progress.estimate)} in all`,
    secondsSpent >= 1 && `${wholeSeconds(secondsSpent)} so far`,
    secondsLeft !== undefined && `about ${wholeSeconds(secondsLeft)} left`,
  ];
  return parts.filter(Boolean).join(' · ');
});
</script>

<template>
  <div class="row task">
    <div class="grow">
      <div class="row words">
        <span class="grow ellipsis">{{ stage }}</span>
        <span class="muted">{{ figures }}</span>
      </div>
      <ProgressBar :label="stage" :fraction="progress?.fraction" />
    </div>
    <NButton v-if="onCancel" size="small" @click="onCancel()">{{ cancelLabel ?? 'Cancel' }}</NButton>
  </div>
</template>

<style scoped>
.task.row {
  gap: 16px;
}

.words {
  margin-bottom: 6px;
}
</style>
