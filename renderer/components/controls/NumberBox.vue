<script setup lang="ts">
// Naive UI's number input, with names for the box and for its two buttons.
import { Minus, Plus } from '@lucide/vue';
import { NInputNumber, type InputNumberProps } from 'naive-ui';

interface Props extends /* @vue-ignore */ InputNumberProps {
  label: string;
}

defineProps<Props>();
</script>

<template>
  <NInputNumber :input-props="{ 'aria-label': label }">
    <template v-if="$slots.prefix" #prefix><slot name="prefix" /></template>
    <template v-if="$slots.suffix" #suffix><slot name="suffix" /></template>
    <template #minus-icon><Minus :size="14" role="img" aria-label="Less" /></template>
    <template #add-icon><Plus :size="14" role="img" aria-label="More" /></template>
  </NInputNumber>
</template>
