<script setup lang="ts">
import { ChevronLeft, ChevronRight } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { formatCount } from '../../../electron/common/format.ts';
import NumberBox from './NumberBox.vue';

const { count } = defineProps<{ count: number }>();
const page = defineModel<number>({ required: true });

function turnTo(wanted: number | null): void {
  if (wanted !== null) page.value = Math.min(Math.max(1, wanted), count);
}
</script>

<template>
  <!-- The buttons are never disabled outright, which would drop the focus at the last page. -->
  <div class="row turner">
    <NButton
      quaternary
      size="tiny"
      aria-label="Previous page"
      :aria-disabled="page <= 1"
      @click="turnTo(page - 1)"
    >
      <ChevronLeft :size="14" />
    </NButton>
    <NumberBox
      label="Page number"
      size="tiny"
      placeholder=""
      :style="{ width: `${String(count).length + 4}ch` }"
      :value="page"
      whole
      :show-button="false"
      lazy
      @update:value="turnTo"
    />
    <span class="muted">of {{ formatCount(count) }}</span>
    <NButton
      quaternary
      size="tiny"
      aria-label="Next page"
      :aria-disabled="page >= count"
      @click="turnTo(page + 1)"
    >
      <ChevronRight :size="14" />
    </NButton>
  </div>
</template>

<style scoped>
.turner.row {
  gap: 6px;
  white-space: nowrap;
}

[aria-disabled='true'] svg {
  opacity: 0.4;
}
</style>
