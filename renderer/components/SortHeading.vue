<script setup lang="ts">
import { ArrowDown, ArrowUp } from '@lucide/vue';
import type { Column } from './PagedTable.vue';

defineProps<{ column: Column<never>; help?: string }>();
</script>

<template>
  <button type="button" class="plain heading" :class="{ active: column.sorted }">
    <span class="ellipsis" :title="help ?? column.title">{{ column.title }}</span>
    <component :is="column.sorted === 'ascending' ? ArrowUp : ArrowDown" v-if="column.sorted" :size="13" />
  </button>
</template>

<style scoped>
.heading {
  display: inline-flex;
  align-items: center;
  gap: 3px;
  max-width: 240px;
  vertical-align: top;
}

.heading:hover,
.heading.active {
  color: var(--text);
}
</style>
