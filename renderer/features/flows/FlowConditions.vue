<script setup lang="ts">
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import PartConditions from '../patterns/PartConditions.vue';

defineOptions({ inheritAttrs: false });
defineProps<{ dataset: DatasetRecord }>();
const where = defineModel<string[]>();
</script>

<template>
  <PartConditions v-model="where" :dataset="dataset" :pattern="{ vertices: [], edges: [] }" />
</template>
