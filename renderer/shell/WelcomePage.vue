<script setup lang="ts">
import { FileInput, FolderOpen, Sparkles } from '@lucide/vue';
import { runCommand } from '../commands.ts';
import ChoiceCard from '../components/ChoiceCard.vue';
import { contributions } from '../feature.ts';
import WeftMark from './WeftMark.vue';

const ways = [
  {
    name: 'open-data',
    icon: FileInput,
    title: 'Open data',
    text: 'Ratings, purchases, a network or payments. You can also drop a file here.',
  },
  {
    name: 'open',
    icon: FolderOpen,
    title: 'Open a project',
    text: 'A .weft file, with its datasets, runs and charts.',
  },
  {
    name: 'open-sample',
    icon: Sparkles,
    title: 'Try the samples',
    text: 'Train on film ratings, and count cliques in a citation graph.',
  },
] as const;
</script>

<template>
  <div class="welcome">
    <div class="stack middle">
      <header class="row">
        <WeftMark class="mark" />
        <div>
          <h1>Weft</h1>
          <p class="muted">Find the best recommender, see a network, and search it for patterns.</p>
        </div>
      </header>
      <div class="ways">
        <ChoiceCard v-for="{ name, ...way } in ways" :key="name" v-bind="way" @click="runCommand({ name })" />
      </div>
      <component :is="component" v-for="({ component }, at) in contributions('welcome')" :key="at" />
    </div>
  </div>
</template>

<style scoped>
.welcome {
  display: flex;
  height: 100%;
  overflow-y: auto;
  padding: 32px 32px 12vh;
}

.middle.stack {
  width: min(800px, 100%);
  margin: auto;
  gap: 26px;
}

header.row {
  gap: 16px;
}

h1 {
  font-size: 26px;
}

.mark {
  width: 48px;
}

.ways {
  display: grid;
  grid-template-columns: repeat(3, 1fr);
  gap: 12px;
}
</style>
