<script setup lang="ts">
import type { Legend } from '../../electron/common/charts/palette.ts';

defineProps<{ legends: Legend[] }>();
</script>

<template>
  <div class="row wrap small legends" role="group" aria-label="Legend">
    <div v-for="({ title, swatches, ofLines, range }, at) in legends" :key="at" class="row wrap legend">
      <span class="muted ellipsis">{{ title }}</span>
      <span v-if="range">{{ range }}</span>
      <span v-for="{ name, colour } in swatches" :key="name" class="row swatch" :title="name">
        <i :class="{ line: ofLines }" :style="{ background: colour }" />
        <span class="ellipsis">{{ name }}</span>
      </span>
    </div>
  </div>
</template>

<style scoped>
.legends {
  gap: 2px 22px;
}

.legend {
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
