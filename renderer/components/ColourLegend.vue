<script setup lang="ts">
import type { Swatch } from '../../electron/common/charts/palette.ts';

export interface Legend {
  title: string;
  swatches: Swatch[];
  /** Its colours are those of lines, and not of dots. */
  ofLines?: boolean;
  range?: string;
}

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
