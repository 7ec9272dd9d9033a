<script setup lang="ts">
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import VertexChoice from '../../components/VertexChoice.vue';

defineProps<{ dataset: DatasetRecord; parameters: Record<string, unknown>; problem?: string }>();
const ids = defineModel<string[] | undefined>();
</script>

<template>
  <VertexChoice
    v-model="ids"
    :dataset-id="dataset.id"
    label="Personalise from"
    placeholder="Every vertex. Search ids or names to choose some"
  />
</template>
