<script setup lang="ts">
import { vScrollable } from './controls/scrollable.ts';
import DeferredPart from './DeferredPart.vue';

/** A page of the main pane: a header that stays, and a body that scrolls, with any `side` beside it. */
defineProps<{ title: string; detail?: string; subtitle?: string }>();
</script>

<template>
  <div class="page" :class="{ sided: $slots.side }">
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
    <div v-if="$slots.side" class="side"><slot name="side" /></div>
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

header,
.side {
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

@media (width >= 1100px) {
  .sided {
    --margin: 24px;
    display: grid;
    grid-template: auto minmax(0, 1fr) / auto minmax(0, 1fr);
  }

  .sided header {
    grid-column: 1 / -1;
  }

  .side {
    overflow-y: auto;
    padding: 4px 14px 14px 14px;
    border-right: 1px solid var(--border);
    border-bottom: 0;
  }
}

@media (width < 1100px) {
  .side {
    padding-block: 0;
  }

  .page {
    --margin: 16px;
  }

  .heading {
    grid-template-areas: 'title actions' 'subtitle subtitle';
  }
}
</style>
