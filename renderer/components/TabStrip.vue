<script setup lang="ts">
/** `upright` tabs stand one above another, under the names of their groups, if the window has room beside its page. */
const { tabs } = defineProps<{ tabs: { id: string; title: string; group?: string }[]; upright?: boolean }>();
const current = defineModel<string>();

function step(event: KeyboardEvent, by: number): void {
  const next = (tabs.findIndex(({ id }) => id === current.value) + by + tabs.length) % tabs.length;
  event.preventDefault();
  current.value = tabs[next]!.id;
  (event.currentTarget as HTMLElement).querySelectorAll('button')[next]!.focus();
}
</script>

<template>
  <div
    class="tabs"
    :class="{ upright }"
    role="tablist"
    @keydown.left="step($event, -1)"
    @keydown.right="step($event, 1)"
    @keydown.up="upright && step($event, -1)"
    @keydown.down="upright && step($event, 1)"
  >
    <template v-for="({ id, title, group }, at) in tabs" :key="id">
      <p v-if="group !== tabs[at - 1]?.group" class="group small" aria-hidden="true">{{ group }}</p>
      <button
        type="button"
        role="tab"
        class="plain"
        :aria-description="group"
        :aria-selected="id === current"
        :tabindex="id === current ? 0 : -1"
        @click="current = id"
      >
        {{ title }}
      </button>
    </template>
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

.group {
  display: none;
}

@media (width >= 1100px) {
  .upright {
    flex-flow: column;
    margin: 0;
  }

  .upright .group {
    display: block;
    margin: 14px 10px 3px;
    font-weight: 600;
  }

  .upright button.plain {
    padding: 4px 10px;
    border: 0;
    border-radius: 6px;
    text-align: left;
  }

  .upright button.plain[aria-selected='true'] {
    background: color-mix(in srgb, var(--accent) 14%, var(--surface));
    box-shadow: inset 2px 0 var(--accent);
  }
}
</style>
