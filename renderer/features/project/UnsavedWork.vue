<script setup lang="ts">
import AbandonedList from './AbandonedList.vue';
import { useProjectFile } from './store.ts';

const file = useProjectFile();
</script>

<template>
  <section
    v-if="file.abandoned.length > 0 && !file.offeringRecovery"
    class="stack tight"
    aria-label="Unsaved work"
  >
    <h2>Unsaved work to recover</h2>
    <AbandonedList />
  </section>
</template>
