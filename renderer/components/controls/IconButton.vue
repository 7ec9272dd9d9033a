<script setup lang="ts">
// An icon before the words in the slot. With a `label` in their place, the icon stands alone, small and unframed.
import { NButton } from 'naive-ui';
import type { Component } from 'vue';

defineProps<{ icon?: Component; label?: string; size?: 'tiny' | 'small' }>();
</script>

<template>
  <NButton v-if="label" quaternary :size="size ?? 'small'" :aria-label="label" :title="label">
    <component :is="icon" :size="size === 'tiny' ? 14 : 15" />
  </NButton>
  <NButton v-else :size="size">
    <template v-if="icon" #icon><component :is="icon" :size="14" /></template>
    <slot />
  </NButton>
</template>
