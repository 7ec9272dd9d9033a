<script setup lang="ts">
import { NAlert, NButton, NCheckbox } from 'naive-ui';
import { reactive, ref, shallowRef, watch } from 'vue';
import { toFailure } from '../../../electron/common/errors.ts';
import type { Progress } from '../../../electron/common/progress.ts';
import {
  MOST_SIMILAR_ITEMS,
  similarityOptionsSchema,
} from '../../../electron/common/recommenders/similarity-graph.ts';
import DialogBox from '../../components/controls/DialogBox.vue';
import NumberBox from '../../components/controls/NumberBox.vue';
import TaskProgress from '../../components/TaskProgress.vue';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useExplorer } from './store.ts';

const explorer = useExplorer();
const options = reactive(similarityOptionsSchema.parse({}));
const problem = ref<string>();
const progress = shallowRef<Progress>();
const work = shallowRef<AbortController>();

const fields = [
  {
    key: 'neighbours',
    title: 'Neighbours of each item',
    help: 'More make a denser graph.',
    min: 1,
    max: MOST_SIMILAR_ITEMS,
    precision: 0,
    step: 1,
  },
  {
    key: 'minRatings',
    title: 'Least ratings of an item',
    help: 'Items with fewer are left out.',
    min: 1,
    max: undefined,
    precision: 0,
    step: 1,
  },
  {
    key: 'minSimilarity',
    title: 'Least similarity',
    help: 'A cosine: 1 is alike, and 0 unrelated.',
    min: -1,
    max: 1,
    precision: 2,
    step: 0.05,
  },
] as const;

watch(
  () => explorer.similarityRunId,
  () => {
    problem.value = undefined;
    work.value?.abort();
  },
);

async function create(): Promise<void> {
  const { signal } = (work.value = new AbortController());
  [problem.value, progress.value] = [undefined, undefined];
  try {
    const request = { runId: explorer.similarityRunId!, options: { ...options } };
    const { id } = await api.explorer.similarityGraph(request, {
      signal,
      onProgress: (now) => (progress.value = now),
    });
    explorer.similarityRunId = undefined;
    useNavigation().show({ kind: 'dataset', id, tab: 'explore' });
  } catch (error) {
    if (!signal.aborted) problem.value = toFailure(error).message;
  } finally {
    work.value = undefined;
  }
}
</script>

<template>
  <DialogBox
    :show="explorer.similarityRunId !== undefined"
    title="Make a graph of similar items"
    :insistent="!!work"
    :width="440"
    @update:show="explorer.similarityRunId = undefined"
  >
    <form class="stack" @submit.prevent="create">
      <p class="muted">
        Each item is joined to those whose factors point most nearly the same way, and the cosine is the
        edge's weight. The graph is a new dataset, to explore and mine like any other.
      </p>
      <div class="fields">
        <template v-for="{ key, title, help, ...limits } in fields" :key="key">
          <div>
            {{ title }}
            <p class="muted">{{ help }}</p>
          </div>
          <NumberBox
            v-bind="limits"
            :value="options[key]"
            :label="title"
            @update:value="options[key] = $event ?? options[key]"
          />
        </template>
      </div>
      <NCheckbox v-model:checked="options.mutual">Only where each is among the other's neighbours</NCheckbox>
      <NAlert v-if="problem" type="error">{{ problem }}</NAlert>
      <TaskProgress v-if="work" :progress="progress" @cancel="work?.abort()" />
      <div v-else class="row">
        <span class="grow" />
        <NButton @click="explorer.similarityRunId = undefined">Cancel</NButton>
        <NButton type="primary" attr-type="submit">Make graph</NButton>
      </div>
    </form>
  </DialogBox>
</template>

<style scoped>
.fields {
  display: grid;
  grid-template-columns: 1fr 150px;
  align-items: center;
  gap: 8px 24px;
}
</style>
