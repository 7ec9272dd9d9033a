<script setup lang="ts">
import { NAlert, NButton, NInput } from 'naive-ui';
import { computed } from 'vue';
import { datasetFilterSchema, type DatasetFilter } from '../../../electron/common/datasets/filter.ts';
import { parseTimeBound } from '../../../electron/common/datasets/dates.ts';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import NumberBox from '../../components/controls/NumberBox.vue';
import TaskProgress from '../../components/TaskProgress.vue';
import { draftFields, useDraft } from '../../components/use-draft.ts';
import { useJob } from '../../components/use-job.ts';
import { api } from '../../rpc.ts';
import { useKept } from '../../stores/kept.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { describeTimes, timesTitle } from './describe.ts';
import { useProfile } from './use-profile.ts';

const { dataset } = defineProps<{ dataset: DatasetRecord }>();
const { answer: profile } = useProfile(() => dataset.id);
const navigation = useNavigation();

const draftKey = `filter/${dataset.id}`;
const numbers = draftFields(
  useDraft(`${draftKey}/numbers`, (): { [Key in keyof DatasetFilter]?: number | null } =>
    Object.fromEntries(Object.keys(datasetFilterSchema.shape).map((key) => [key, null])),
  ),
);
const days = draftFields(useDraft(`${draftKey}/days`, () => ({ first: '', last: '' })));
const name = useDraft(`${draftKey}/name`, () => '');
const job = useJob();

const activities = computed(() =>
  dataset.kind === 'graph'
    ? ([['minDegree', 'Least neighbours of a vertex']] as const)
    : ([
        ['minUserRatings', 'Least ratings of a user'],
        ['minItemRatings', 'Least ratings of an item'],
      ] as const),
);
const valueName = computed(() => (dataset.kind === 'graph' ? 'Weights' : 'Ratings'));
const filter = computed((): DatasetFilter => {
  const times = {
    ...(days.first && { minTime: parseTimeBound(days.first, 'minTime') }),
    ...(days.last && { maxTime: parseTimeBound(days.last, 'maxTime') }),
  };
  return Object.fromEntries(
    Object.entries({ ...numbers, ...times }).filter(([, bound]) => Number.isFinite(bound)),
  );
});

async function create(): Promise<void> {
  const { view } = navigation;
  const request = { datasetId: dataset.id, filter: filter.value, name: name.value.trim() || undefined };
  const made = await job.start((options) => api.dataset.filter(request, options));
  if (!made) return;
  useKept().forget(draftKey);
  if (navigation.view === view) navigation.show({ kind: 'dataset', id: made.id });
}
</script>

<template>
  <form class="card stack" aria-label="Filter" @submit.prevent="create">
    <div>
      <h2>Make a filtered dataset</h2>
      <p class="muted">
        <template v-if="dataset.hasValue || dataset.hasTime"
          >Ranges include their ends, and come first.</template
        >
        {{
          dataset.kind === 'graph'
            ? 'Vertices with too few neighbours'
            : 'Users and items with too few ratings'
        }}
        are removed, again and again until all that stay have enough. This dataset does not change.
      </p>
    </div>
    <div class="fields">
      <template v-if="dataset.hasValue">
        <span>{{ valueName }}</span>
        <div class="row">
          <NumberBox
            v-model:value="numbers.minValue"
            class="grow"
            :show-button="false"
            :placeholder="profile?.values ? String(profile.values.least) : ''"
            :label="`${valueName} from`"
          />
          <span class="muted">to</span>
          <NumberBox
            v-model:value="numbers.maxValue"
            class="grow"
            :show-button="false"
            :placeholder="profile?.values ? String(profile.values.most) : ''"
            :label="`${valueName} to`"
          />
        </div>
      </template>
      <template v-if="dataset.hasTime">
        <span>{{ timesTitle(dataset) }}</span>
        <div v-if="dataset.plainTimes" class="row">
          <NumberBox v-model:value="numbers.minTime" class="grow" :show-button="false" label="Times from" />
          <span class="muted">to</span>
          <NumberBox v-model:value="numbers.maxTime" class="grow" :show-button="false" label="Times to" />
        </div>
        <div v-else class="row">
          <input v-model="days.first" class="grow day" type="date" max="9999-12-31" aria-label="First day" />
          <span class="muted">to</span>
          <input v-model="days.last" class="grow day" type="date" max="9999-12-31" aria-label="Last day" />
        </div>
        <span v-if="profile?.times" class="muted hint">
          The rows run from {{ describeTimes(profile.times, dataset) }}.
        </span>
      </template>
      <template v-for="[key, label] in activities" :key="key">
        <span>{{ label }}</span>
        <NumberBox v-model:value="numbers[key]" :min="1" whole placeholder="Any" :label="label" />
      </template>
      <span>Name</span>
      <NInput
        v-model:value="name"
        :placeholder="`${dataset.name} (filtered)`"
        :input-props="{ 'aria-label': 'Name' }"
      />
    </div>
    <NAlert v-if="job.problem" type="error">{{ job.problem }}</NAlert>
    <TaskProgress v-if="job.isRunning" :progress="job.progress" @cancel="job.cancel()" />
    <div v-else>
      <NButton type="primary" attr-type="submit" :disabled="Object.keys(filter).length === 0"
        >Make dataset</NButton
      >
    </div>
  </form>
</template>

<style scoped>
form {
  max-width: 640px;
}

.fields {
  display: grid;
  grid-template-columns: max-content 1fr;
  align-items: center;
  gap: 8px 24px;
}

.hint {
  grid-column: 2;
  margin-top: -4px;
  font-size: 12px;
}

.day {
  height: 30px;
  padding: 0 10px;
  border: 1px solid var(--border);
  border-radius: 5px;
  background: none;
  color: inherit;
  font: inherit;
}
</style>
