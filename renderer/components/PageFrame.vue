<script setup lang="ts">
import { vScrollable } from './controls/scrollable.ts';
import DeferredPart from './DeferredPart.vue';

/** A page of the main pane: a header that stays, and a body that scrolls. */
defineProps<{ title: string; detail?: string; subtitle?: string }>();
</script>

<template>
  <div class="page">
    <header :class="{ tabbed: $slots.tabs }">
      <div class="heading">
        <div class="row titles">
          <h1 class="ellipsis" tabindex="-1" :title="title">{{ title }}</h1>
          <span v-if="detail" class="ellipsis detail" :title="detail">{{ detail }}</span>
        </div>
        <div class="row muted subtitle">
          <slot name="subtitle"
            ><span class="ellipsis">{{ subtitle }}</span></slot
          >
        </div>
        <div class="row actions"><slot name="actions" /></div>
      </div>
      <slot name="tabs" />
    </header>
    <div v-scrollable class="body">
      <div class="stack">
        <DeferredPart><slot /></DeferredPart>
      </div>
    </div>
  </div>
</template>

<style scoped>
.page {
  display: flex;
  flex-direction: column;
  height: 100%;
  /* In a very wide window, the header and the body keep to one column in the middle. */
  --margin: max(24px, (100% - 1700px) / 2);
}

header {
  padding: 14px var(--margin);
  border-bottom: 1px solid var(--border);
  background: var(--surface);
}

.tabbed {
  padding-bottom: 0;
}

.heading {
  display: grid;
  grid-template: 'title actions' 'subtitle actions' / minmax(0, 1fr) auto;
  align-items: center;
  column-gap: 8px;
}

.titles.row {
  align-items: baseline;
  gap: 12px;
}

.detail {
  flex: 1;
  font-size: 15px;
}

.actions {
  grid-area: actions;
}

.subtitle.row {
  grid-area: subtitle;
  gap: 6px;
  white-space: nowrap;
}

.body {
  flex: 1;
  overflow-y: auto;
  padding: 18px var(--margin) 24px;
  /* A control that takes the focus stays clear of a form's footer. */
  scroll-padding-block: 16px 72px;
}

@media (width < 1100px) {
  .page {
    --margin: 16px;
  }

  .heading {
    grid-template-areas: 'title actions' 'subtitle subtitle';
  }
}
</style>
