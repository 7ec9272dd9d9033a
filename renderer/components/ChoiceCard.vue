<script setup lang="ts">
import type { Component } from 'vue';

defineProps<{ icon?: Component; title: string; text: string }>();
</script>

<template>
  <button type="button" class="plain choice">
    <component :is="icon" :size="20" :stroke-width="1.75" />
    <strong>{{ title }}</strong>
    <span class="muted">{{ text }}</span>
  </button>
</template>

<style scoped>
.choice.plain {
  display: grid;
  grid-template-columns: auto 1fr;
  align-content: start;
  align-items: center;
  gap: 4px 10px;
  padding: 12px 16px;
  border: 1px solid var(--border);
  border-radius: 8px;
  background: var(--surface);
  text-align: left;
}

.choice:hover {
  border-color: var(--accent);
}

svg {
  color: var(--accent);
}

span {
  grid-column: 2;
}
</style>
