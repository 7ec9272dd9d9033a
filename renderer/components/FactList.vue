<script setup lang="ts">
export type Fact = [label: string, value: string];

defineProps<{ title: string; facts: Fact[] }>();
</script>

<template>
  <section class="card stack tight" :aria-label="title">
    <h2>{{ title }}</h2>
    <dl class="fields">
      <template v-for="[label, value] in facts" :key="label">
        <dt class="muted">{{ label }}</dt>
        <dd class="breakable">{{ value }}</dd>
      </template>
    </dl>
  </section>
</template>

<style scoped>
dl.fields {
  align-items: start;
  gap: 5px 24px;
}
</style>
