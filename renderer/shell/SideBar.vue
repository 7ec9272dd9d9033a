<script setup lang="ts">
import { Plus } from '@lucide/vue';
import { computed } from 'vue';
import { runCommand } from '../commands.ts';
import IconButton from '../components/controls/IconButton.vue';
import { contributions } from '../feature.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useProject } from '../stores/project.ts';
import ProjectTree from './ProjectTree.vue';
import WeftMark from './WeftMark.vue';

const project = useProject();
const navigation = useNavigation();
const links = computed(() =>
  contributions('pages').flatMap(({ id, link }) =>
    link && (link.when?.() ?? true) ? [{ id, ...link }] : [],
  ),
);
</script>

<template>
  <nav aria-label="Project">
    <header class="row">
      <button
        type="button"
        class="plain row home"
        title="Welcome screen"
        @click="navigation.show({ kind: 'welcome' })"
      >
        <WeftMark width="18" />
        Weft
      </button>
      <IconButton :icon="Plus" size="small" quaternary @click="runCommand({ name: 'open-data' })">
        Add data
      </IconButton>
    </header>
    <ProjectTree v-if="project.datasets.length > 0" />
    <p v-else class="muted hint">Your datasets and their runs will be listed here.</p>
    <footer v-if="links.length > 0" class="ruled">
      <button
        v-for="{ id, title, icon } in links"
        :key="id"
        type="button"
        class="plain row entry"
        :aria-current="navigation.view.kind === 'page' && navigation.view.id === id"
        @click="navigation.show({ kind: 'page', id })"
      >
        <component :is="icon" :size="15" class="muted" />
        {{ title }}
      </button>
    </footer>
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  flex-direction: column;
  min-height: 0;
  border-right: 1px solid var(--border);
  background: var(--sidebar);
  user-select: none;
}

header {
  justify-content: space-between;
  padding: 12px 8px 10px 16px;
}

.home.plain {
  font-size: 14px;
  font-weight: 600;
}

.hint {
  flex: 1;
  padding: 8px 16px;
}

footer {
  padding: 6px 8px;
}
</style>
