<script setup lang="ts">
/** A name over a line of smaller print, each cut to the width that its column is left. */
defineProps<{ name: string; details?: string; tag?: string | false }>();
</script>

<template>
  <div class="name-cell">
    <div class="row">
      <span class="ellipsis" :title="name">{{ name }}</span>
      <span v-if="tag" class="tag muted">{{ tag }}</span>
    </div>
    <div v-if="details" class="ellipsis muted small" :title="details">{{ details }}</div>
    <slot />
  </div>
</template>

<style scoped>
.name-cell {
  contain: inline-size;
  line-height: 1.35;
}

:global(td:has(> .name-cell)) {
  width: 100%;
}

.tag {
  flex: none;
  padding: 0 5px;
  border: 1px solid var(--border);
  border-radius: 4px;
  font-size: 11px;
}
</style>
