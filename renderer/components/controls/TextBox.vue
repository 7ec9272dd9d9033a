<script setup lang="ts">
import { NInput } from 'naive-ui';
import { fixedWidth } from './fixed-width.ts';

const { placeholder = '' } = defineProps<{ label: string; width?: number; placeholder?: string }>();
const text = defineModel<string>();
</script>

<template>
  <NInput
    v-model:value="text"
    :style="fixedWidth(width)"
    :placeholder="placeholder"
    :input-props="{ 'aria-label': label }"
  />
</template>
