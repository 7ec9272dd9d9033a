<script setup lang="ts">
import { ChevronLeft, ChevronRight } from '@lucide/vue';
import { formatCount } from '../../../electron/common/format.ts';
import IconButton from './IconButton.vue';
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
    <IconButton
      :icon="ChevronLeft"
      size="tiny"
      label="Previous page"
      :aria-disabled="page <= 1"
      @click="turnTo(page - 1)"
    />
    <NumberBox
      label="Page number"
      size="tiny"
      :style="{ width: `${String(count).length + 4}ch` }"
      :value="page"
      whole
      :show-button="false"
      lazy
      @update:value="turnTo"
    />
    <span class="muted">of {{ formatCount(count) }}</span>
    <IconButton
      :icon="ChevronRight"
      size="tiny"
      label="Next page"
      :aria-disabled="page >= count"
      @click="turnTo(page + 1)"
    />
  </div>
</template>

<style scoped>
.turner.row {
  gap: 6px;
  white-space: nowrap;
}

[aria-disabled='true'] :deep(svg) {
  opacity: 0.4;
}
</style>
