<script setup lang="ts">
import { Star } from '@lucide/vue';
</script>

<template>
  <span class="row caution" role="img" aria-label="Best on validation" title="Best on validation">
    <Star :size="13" fill="currentColor" />
  </span>
</template>
