<script setup lang="ts">
import { Star } from '@lucide/vue';
</script>

<template>
  <span class="row" role="img" aria-label="Best on validation" title="Best on validation">
    <Star :size="13" fill="currentColor" />
  </span>
</template>

<style scoped>
span {
  color: var(--warning);
}
</style>
