<script setup lang="ts">
import { ArrowLeftRight } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { endpointOptions, type ImportPreview } from '../../../electron/common/import/preview.ts';
import { describeReading } from '../../../electron/common/import/reading.ts';
import { useImport } from './store.ts';

const { preview } = defineProps<{ preview: ImportPreview }>();
const wizard = useImport();

const line = computed(() => {
  const { directed } = wizard.options;
  return describeReading({
    ...preview,
    ...(directed === undefined ? preview.direction : { directed, directionFrom: 'user' }),
    layout: preview.table?.layout,
    columns: preview.columns.map(({ name }, column) => ({ name, role: wizard.roles[column]! })),
    isPreview: true,
  });
});
</script>

<template>
  <div class="row reading">
    <p role="status" aria-label="Reading">Read as {{ line }}.</p>
    <NButton v-if="preview.table" size="small" @click="wizard.swapEnds()">
      <template #icon><ArrowLeftRight :size="14" /></template>
      Swap {{ endpointOptions[preview.kind].join('s and ') }}s
    </NButton>
  </div>
</template>

<style scoped>
.reading {
  justify-content: space-between;
}

p {
  min-width: 0;
  overflow-wrap: anywhere;
}
</style>
