<script setup lang="ts">
import type { Component } from 'vue';

/** The default slot explains, and `actions` offers the way on. */
defineProps<{ title: string; icon?: Component }>();
</script>

<template>
  <div class="stack empty">
    <component :is="icon" v-if="icon" :size="28" :stroke-width="1.5" class="muted" />
    <h2>{{ title }}</h2>
    <p v-if="$slots.default" class="muted"><slot /></p>
    <div v-if="$slots.actions" class="row actions"><slot name="actions" /></div>
  </div>
</template>

<style scoped>
.empty {
  align-items: center;
  gap: 6px;
  padding: 44px 24px;
  text-align: center;
}

p {
  max-width: 52ch;
}

.actions {
  margin-top: 8px;
}
</style>
