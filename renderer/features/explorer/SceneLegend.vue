<script setup lang="ts">
import type { Legend } from './use-scene.ts';

defineProps<{ legends: Legend[] }>();
</script>

<template>
  <div class="legends" role="group" aria-label="Legend">
    <div v-for="({ title, swatches, range }, at) in legends" :key="at" class="legend">
      <span class="muted ellipsis">{{ title }}</span>
      <span v-if="range">{{ range }}</span>
      <span v-for="{ name, colour } in swatches" :key="colour" class="swatch" :title="name">
        <i :class="{ line: at > 0 }" :style="{ background: colour }" />
        <span class="ellipsis">{{ name }}</span>
      </span>
    </div>
  </div>
</template>

<style scoped>
.legends,
.legend,
.swatch {
  display: flex;
  align-items: center;
}

.legends {
  flex-wrap: wrap;
  gap: 2px 22px;
  padding: 6px 12px;
  border-top: 1px solid var(--border);
  font-size: 12px;
}

.legend {
  flex-wrap: wrap;
  gap: 0 10px;
}

.swatch {
  max-width: 170px;
  gap: 4px;
}

i {
  flex: none;
  width: 9px;
  height: 9px;
  border-radius: 5px;
}

.line {
  width: 12px;
  height: 3px;
}
</style>
