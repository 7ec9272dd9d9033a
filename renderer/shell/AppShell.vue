<script setup lang="ts">
import { NConfigProvider } from 'naive-ui';
import { features } from '../feature.ts';
import { controlTheme } from '../theme.ts';
import DropTarget from './DropTarget.vue';
import MainPane from './MainPane.vue';
import SideBar from './SideBar.vue';
import StatusBar from './StatusBar.vue';

const overlays = features.flatMap((feature) => feature.overlays ?? []);

/** F6 goes round the sidebar, the page and the status bar. */
window.addEventListener('keydown', ({ key, shiftKey }) => {
  if (key !== 'F6' || document.activeElement?.closest('[role=dialog], [role=menu]')) return;
  const panes = [...document.querySelectorAll('.shell > *')];
  const now = panes.findIndex((pane) => pane.contains(document.activeElement));
  const next = panes.at((now + (shiftKey ? -1 : 1)) % panes.length)!;
  const first = (selector: string): HTMLElement | null => next.querySelector<HTMLElement>(selector);
  (first('[role=tree], [role=tab][aria-selected=true]') ?? first('button:enabled'))?.focus();
});
</script>

<template>
  <NConfigProvider v-bind="controlTheme" abstract>
    <div class="shell">
      <SideBar />
      <MainPane />
      <StatusBar class="foot" />
    </div>
    <component :is="overlay" v-for="(overlay, at) in overlays" :key="at" />
    <DropTarget />
  </NConfigProvider>
</template>

<style scoped>
.shell {
  display: grid;
  grid-template: minmax(0, 1fr) 28px / clamp(230px, 21vw, 320px) minmax(0, 1fr);
  height: 100vh;
  font-size: 13px;
}

.foot {
  grid-column: 1 / -1;
}
</style>
