<script setup lang="ts">
// A narrow box for a number that is kept as it is typed, so that the plan can say what is wrong with it.
import { NInput } from 'naive-ui';

const { width = 64, placeholder = '' } = defineProps<{
  label: string;
  width?: number;
  placeholder?: string;
}>();
const text = defineModel<string>({ required: true });
</script>

<template>
  <NInput
    v-model:value="text"
    :style="{ flex: 'none', width: `${width}px` }"
    :placeholder="placeholder"
    :input-props="{ 'aria-label': label }"
  />
</template>
