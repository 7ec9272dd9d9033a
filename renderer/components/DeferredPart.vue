<script setup lang="ts">
// Mounts its slot in a task of its own, apart from whatever made it appear.
import { useDeferred } from './use-deferred.ts';

const isDue = useDeferred(() => true);
</script>

<template>
  <slot v-if="isDue" />
  <div v-else hidden aria-busy="true" />
</template>
