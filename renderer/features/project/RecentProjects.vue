<script setup lang="ts">
import { FileBox } from '@lucide/vue';
import { computed } from 'vue';
import { api } from '../../rpc.ts';
import { projectNameOf, useProjectFile } from './store.ts';

const MOST_SHOWN = 6;
const file = useProjectFile();
const recent = computed(() => file.state?.recent.slice(0, MOST_SHOWN) ?? []);
</script>

<template>
  <section v-if="recent.length > 0" aria-label="Recent projects">
    <h2>Recent projects</h2>
    <button
      v-for="path in recent"
      :key="path"
      type="button"
      class="plain row entry"
      :title="path"
      @click="api.project.open({ path })"
    >
      <FileBox :size="15" class="muted" />
      <span class="ellipsis name">{{ projectNameOf(path) }}</span>
      <span class="grow ellipsis muted">{{ path }}</span>
    </button>
  </section>
</template>

<style scoped>
h2 {
  margin-bottom: 6px;
}

.entry.plain {
  width: calc(100% + 16px);
  margin: 0 -8px;
}

.name {
  max-width: 45%;
}
</style>
