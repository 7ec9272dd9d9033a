<script setup lang="ts">
import { NAlert, NButton, NCheckbox } from 'naive-ui';
import { reactive, watch } from 'vue';
import {
  MOST_SIMILAR_ITEMS,
  similarityOptionsSchema,
} from '../../../electron/analyses/recommenders/questions/similarity-graph.ts';
import DialogBox from '../../components/controls/DialogBox.vue';
import NumberBox from '../../components/controls/NumberBox.vue';
import TaskProgress from '../../components/TaskProgress.vue';
import { useJob } from '../../components/use-job.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { localChoice } from '../../../electron/analyses/executors.ts';
import { similarityRunId } from './store.ts';
import { useRuns } from '../../stores/runs.ts';

const options = reactive(similarityOptionsSchema.parse({}));
const job = useJob();

const fields = [
  {
    key: 'neighbours',
    title: 'Neighbours of each item',
    help: 'More make a denser graph.',
    min: 1,
    max: MOST_SIMILAR_ITEMS,
    whole: true,
  },
  {
    key: 'minRatings',
    title: 'Least ratings of an item',
    help: 'Items with fewer are left out.',
    min: 1,
    whole: true,
  },
  {
    key: 'minSimilarity',
    title: 'Least similarity',
    help: 'A cosine: 1 is alike, and 0 unrelated.',
    min: -1,
    max: 1,
    step: 0.05,
  },
] as const;

watch(similarityRunId, () => {
  job.problem = undefined;
  job.cancel();
});

async function create(): Promise<void> {
  const request = { runId: similarityRunId.value!, options: { ...options } };
  const made = await job.start((how) =>
    api.explorer.similarityGraph({ ...request, choice: localChoice(useRuns().choice) }, how),
  );
  if (!made) return;
  similarityRunId.value = undefined;
  useNavigation().show({ kind: 'dataset', id: made.record.id, tab: 'explore' });
}
</script>

<template>
  <DialogBox
    :show="similarityRunId !== undefined"
    title="Make a graph of similar items"
    :insistent="job.isRunning"
    :width="440"
    @update:show="similarityRunId = undefined"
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
      <NAlert v-if="job.problem" type="error">{{ job.problem }}</NAlert>
      <TaskProgress v-if="job.isRunning" :progress="job.progress" @cancel="job.cancel()" />
      <div v-else class="row">
        <span class="grow" />
        <NButton @click="similarityRunId = undefined">Cancel</NButton>
        <NButton type="primary" attr-type="submit">Make graph</NButton>
      </div>
    </form>
  </DialogBox>
</template>

<style scoped>
.fields {
  grid-template-columns: 1fr 150px;
  gap: 8px 24px;
}
</style>
