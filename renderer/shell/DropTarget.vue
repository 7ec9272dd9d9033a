<script setup lang="ts">
// Only the looks of a drop: the preload tells the engine which files they were.
import { FileInput } from '@lucide/vue';
import { ref } from 'vue';

const hovering = ref(false);

window.addEventListener('dragenter', (event) => {
  if (event.dataTransfer?.types.includes('Files')) hovering.value = true;
});
</script>

<template>
  <div
    v-if="hovering"
    class="veil"
    @dragover.prevent
    @dragleave="hovering = false"
    @drop.prevent="hovering = false"
  >
    <div class="frame">
      <FileInput :size="32" :stroke-width="1.5" />
      <h2>Drop a data file or a project to open it</h2>
    </div>
  </div>
</template>

<style scoped>
.veil {
  position: fixed;
  inset: 0;
  z-index: 10000;
  padding: 20px;
  background: color-mix(in srgb, var(--background) 90%, transparent);
}

.frame {
  display: grid;
  place-content: center;
  justify-items: center;
  gap: 10px;
  height: 100%;
  border: 2px dashed var(--accent);
  border-radius: 12px;
  color: var(--accent);
  pointer-events: none;
}
</style>
