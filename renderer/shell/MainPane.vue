<script setup lang="ts">
import { storeToRefs } from 'pinia';
import { computed, ref, watch } from 'vue';
import { contributions } from '../feature.ts';
import { useNavigation } from '../stores/navigation.ts';
import DatasetPage from './DatasetPage.vue';
import NewRunPage from './NewRunPage.vue';
import RunPage from './RunPage.vue';
import WelcomePage from './WelcomePage.vue';

const { view, dataset, run } = storeToRefs(useNavigation());
const page = computed(() =>
  contributions('pages').find(({ id }) => 'id' in view.value && id === view.value.id),
);

/** A form or a page starts afresh each time it is asked for. */
const visit = ref(0);
watch(view, () => visit.value++);

// The button that led here may have gone with the last page, and the focus with it.
watch(
  view,
  () => {
    if (document.activeElement === document.body) document.querySelector<HTMLElement>('main h1')?.focus();
  },
  { flush: 'post' },
);
</script>

<template>
  <main>
    <RunPage
      v-if="view.kind === 'run' && run && dataset"
      :key="`${run.id} ${JSON.stringify(dataset.nameAttributes)}`"
      :run="run"
      :dataset="dataset"
      :tab="view.tab"
    />
    <DatasetPage
      v-else-if="view.kind === 'dataset' && dataset"
      :key="dataset.id"
      :dataset="dataset"
      :tab="view.tab"
    />
    <NewRunPage
      v-else-if="view.kind === 'new-run' && dataset"
      :key="visit"
      :dataset="dataset"
      :analysis="view.analysis"
      :parameters="view.parameters"
    />
    <component
      :is="page.component"
      v-else-if="view.kind === 'page' && page"
      :key="`page-${visit}`"
      v-bind="view.props"
    />
    <WelcomePage v-else />
  </main>
</template>

<style scoped>
main {
  min-width: 0;
  min-height: 0;
}
</style>
