<script setup lang="ts">
import { ArrowLeftRight } from '@lucide/vue';
import { computed } from 'vue';
import { endpointOptions, type ImportPreview } from '../../../electron/common/import/preview.ts';
import { describeReading } from '../../../electron/common/import/reading.ts';
import IconButton from '../../components/controls/IconButton.vue';
import { useImport } from './store.ts';

const { preview } = defineProps<{ preview: ImportPreview }>();
const wizard = useImport();

const line = computed(() => {
  const { directed } = wizard.options;
  return describeReading({
    ...preview,
    ...(directed === undefined ? preview.direction : { directed, directionFrom: 'user' }),
    layout: preview.table?.layout,
    columns: preview.columns.map((column, at) => ({ ...column, role: wizard.roles[at]! })),
    isLog: preview.kind === 'ratings' && preview.columns[wizard.roles.indexOf('value')]?.isCount,
    isPreview: true,
  });
});
</script>

<template>
  <div class="row">
    <p class="grow breakable" role="status" aria-label="Reading">Read as {{ line }}.</p>
    <IconButton v-if="preview.table" :icon="ArrowLeftRight" size="small" @click="wizard.swapEnds()">
      Swap {{ endpointOptions[preview.kind].join('s and ') }}s
    </IconButton>
  </div>
</template>
