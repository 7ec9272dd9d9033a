<script setup lang="ts">
import type { DatasetRecord } from '../../electron/common/dataset.ts';
import VertexChoice from './VertexChoice.vue';

defineProps<{
  dataset: DatasetRecord;
  parameters: Record<string, unknown>;
  problem?: string;
  label: string;
  placeholder: string;
}>();
const id = defineModel<string | undefined>();
</script>

<template>
  <VertexChoice
    :model-value="id === undefined ? undefined : [id]"
    :dataset-id="dataset.id"
    :label="label"
    :placeholder="placeholder"
    single
    @update:model-value="id = $event?.[0]"
  />
</template>
