<script setup lang="ts">
const { tabs } = defineProps<{ tabs: { id: string; title: string }[] }>();
const current = defineModel<string>();

function step(event: KeyboardEvent, by: number): void {
  const next = (tabs.findIndex(({ id }) => id === current.value) + by + tabs.length) % tabs.length;
  current.value = tabs[next]!.id;
  ((event.currentTarget as HTMLElement).children[next] as HTMLElement).focus();
}
</script>

<template>
  <div class="tabs" role="tablist" @keydown.left="step($event, -1)" @keydown.right="step($event, 1)">
    <button
      v-for="{ id, title } in tabs"
      :key="id"
      type="button"
      role="tab"
      class="plain"
      :aria-selected="id === current"
      :tabindex="id === current ? 0 : -1"
      @click="current = id"
    >
      {{ title }}
    </button>
  </div>
</template>

<style scoped>
.tabs {
  display: flex;
  flex-wrap: wrap;
  gap: 0 20px;
  margin: 8px 0 -1px;
}

button.plain {
  padding: 6px 0 7px;
  border-bottom: 2px solid transparent;
  color: var(--muted);
}

button.plain:hover,
button.plain[aria-selected='true'] {
  color: var(--text);
}

button.plain[aria-selected='true'] {
  border-color: var(--accent);
}

@media (width < 1100px) {
  .tabs {
    column-gap: 14px;
  }
}
</style>
