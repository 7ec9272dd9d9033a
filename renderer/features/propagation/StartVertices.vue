<script setup lang="ts">
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import VertexSearch from '../../components/VertexSearch.vue';

defineProps<{ dataset: DatasetRecord; parameters: Record<string, unknown>; problem?: string }>();
const ids = defineModel<string[] | undefined>();
</script>

<template>
  <VertexSearch
    v-model="ids"
    :dataset-id="dataset.id"
    label="Personalise from"
    placeholder="Every vertex. Search ids or names to choose some"
    multiple
  />
</template>
