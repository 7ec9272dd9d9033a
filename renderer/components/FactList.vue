<script setup lang="ts">
export type Fact = [label: string, value: string];

defineProps<{ title: string; facts: Fact[] }>();
</script>

<template>
  <section class="card" :aria-label="title">
    <h2>{{ title }}</h2>
    <dl>
      <template v-for="[label, value] in facts" :key="label">
        <dt class="muted">{{ label }}</dt>
        <dd>{{ value }}</dd>
      </template>
    </dl>
  </section>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: max-content 1fr;
  gap: 5px 24px;
  margin-top: 8px;
}

dd {
  overflow-wrap: anywhere;
}
</style>
