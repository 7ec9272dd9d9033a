<script setup lang="ts">
/** Without a fraction, it only shows that work goes on. */
defineProps<{ label: string; fraction?: number }>();
</script>

<template>
  <div
    class="track"
    role="progressbar"
    :aria-label="label"
    :aria-valuenow="fraction === undefined ? undefined : Math.round(fraction * 100)"
  >
    <div v-if="fraction === undefined" class="fill roaming" />
    <div v-else class="fill" :style="{ width: `${fraction * 100}%` }" />
  </div>
</template>

<style scoped>
.track {
  height: 4px;
  overflow: hidden;
  border-radius: 2px;
  background: var(--border);
}

.fill {
  height: 100%;
  background: var(--accent);
}

.roaming {
  width: 25%;
  /* In steps, since every frame drawn takes processor time from the run. */
  animation: roam 1.6s steps(16) infinite;
}

@keyframes roam {
  from {
    translate: -100%;
  }
  to {
    translate: 400%;
  }
}
</style>
