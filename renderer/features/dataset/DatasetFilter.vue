<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui';
import { computed, useTemplateRef } from 'vue';
import { nounsOf, plural } from '../../../electron/common/datasets/words.ts';
import { storedColumns } from '../../../electron/common/datasets/table-columns.ts';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import NumberBox from '../../components/controls/NumberBox.vue';
import TextBox from '../../components/controls/TextBox.vue';
import ConditionEditor from '../../components/table/ConditionEditor.vue';
import ConditionTags from '../../components/table/ConditionTags.vue';
import TaskProgress from '../../components/TaskProgress.vue';
import { draftFields, useDraft } from '../../components/use-draft.ts';
import { useJob } from '../../components/use-job.ts';
import { api } from '../../rpc.ts';
import { useKept } from '../../stores/kept.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { describeTimes } from './describe.ts';
import { useProfile } from './use-profile.ts';

const { dataset } = defineProps<{ dataset: DatasetRecord }>();
const { answer: profile } = useProfile(() => dataset.id);
const navigation = useNavigation();

const draftKey = `filter/${dataset.id}`;
const numbers = draftFields(
  useDraft(`${draftKey}/numbers`, () => ({ minDegree: null, minUserRatings: null, minItemRatings: null })),
);
const where = useDraft(`${draftKey}/where`, (): string[] => []);
const name = useDraft(`${draftKey}/name`, () => '');
const job = useJob();

const activities = computed(() =>
  dataset.kind === 'graph'
    ? ([['minDegree', 'Least neighbours of a vertex']] as const)
    : ([
        ['minUserRatings', `Least ${plural(nounsOf(dataset).ofUser)} of a user`],
        ['minItemRatings', `Least ${plural(nounsOf(dataset).ofItem)} of an item`],
      ] as const),
);
const columns = computed(() => storedColumns(dataset, 'rows'));
const editor = useTemplateRef('editor');
const hints = computed(() => {
  const { values, times } = profile.value ?? {};
  const range = values && `${values.least} to ${values.most}`;
  return { Rating: range, Weight: range, Time: times && describeTimes(times, dataset) };
});

async function create(): Promise<void> {
  if (!editor.value?.add()) return;
  const { view } = navigation;
  const least = Object.fromEntries(Object.entries(numbers).filter(([, count]) => count !== null));
  const filter = { ...least, where: where.value };
  const request = { datasetId: dataset.id, filter, name: name.value.trim() || undefined };
  const made = await job.start((options) => api.dataset.filter(request, options));
  if (!made) return;
  useKept().forget(draftKey);
  if (navigation.view === view) navigation.show({ kind: 'dataset', id: made.id });
}
</script>

<template>
  <form class="card stack readable narrow" aria-label="Filter" @submit.prevent="create">
    <div>
      <h2>Make a filtered dataset</h2>
      <p class="muted">
        A row must pass every condition. Then
        {{
          dataset.kind === 'graph'
            ? 'vertices with too few neighbours'
            : `users and items with too few ${nounsOf(dataset).isLog ? 'of each other' : 'ratings'}`
        }}
        are removed, again and again until all that stay have enough. This dataset does not change.
      </p>
    </div>
    <div class="fields">
      <ConditionTags v-model="where" :columns="columns" />
      <ConditionEditor ref="editor" :columns="columns" :offers="hints" @add="where = [...where, $event]" />
      <hr class="whole" />
      <template v-for="[key, label] in activities" :key="key">
        <span>{{ label }}</span>
        <NumberBox v-model:value="numbers[key]" :min="1" whole placeholder="Any" :label="label" />
      </template>
      <span>Name</span>
      <TextBox v-model="name" label="Name" :placeholder="`${dataset.name} (filtered)`" />
    </div>
    <NAlert v-if="job.problem" type="error">{{ job.problem }}</NAlert>
    <TaskProgress v-if="job.isRunning" :progress="job.progress" @cancel="job.cancel()" />
    <div v-else>
      <NButton type="primary" attr-type="submit">Make dataset</NButton>
    </div>
  </form>
</template>

<style scoped>
.fields {
  gap: 8px 24px;
}

hr {
  width: 100%;
  border: solid var(--border);
  border-width: 1px 0 0;
}
</style>
