<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui';
import { IGNORES_DIRECTION } from '../../../electron/analyses/mining/motifs/motif.ts';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';

defineProps<{ dataset: DatasetRecord }>();
const analysis = defineModel<string>('analysis', { required: true });
</script>

<template>
  <NAlert v-if="analysis === 'motifs' && dataset.directed && !dataset.location" type="info">
    <div class="row">
      <span class="grow">{{ IGNORES_DIRECTION }}</span>
      <NButton size="small" type="primary" @click="analysis = 'triads'">Count triads</NButton>
    </div>
  </NAlert>
</template>
