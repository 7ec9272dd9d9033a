<script setup lang="ts" generic="Value">
import type { Choice } from './choices.ts';

/** A plain select, since a table may need one for each of hundreds of columns. Its values may be of any type. */
defineProps<{ label: string; choices: Choice<Value>[] }>();
const value = defineModel<Value>();
</script>

<template>
  <select
    :aria-label="label"
    :value="choices.findIndex(([choice]) => choice === value)"
    @change="value = choices[($event.target as HTMLSelectElement).selectedIndex]![0]"
  >
    <option v-for="([, text], at) in choices" :key="at" :value="at">{{ text }}</option>
  </select>
</template>

<style scoped>
select {
  min-width: 0;
  height: 28px;
  padding: 0 6px;
  border: 1px solid var(--border);
  border-radius: 5px;
  background: var(--surface);
  color: var(--text);
  font: inherit;
}

select:hover {
  border-color: var(--accent);
}
</style>
