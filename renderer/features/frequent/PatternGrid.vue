<script setup lang="ts">
defineProps<{ pictureWidth: number }>();
</script>

<template>
  <ul>
    <slot />
  </ul>
</template>

<style scoped>
ul {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(v-bind('`${pictureWidth + 24}px`'), 1fr));
  gap: 10px;
}
</style>
