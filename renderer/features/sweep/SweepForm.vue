<script setup lang="ts">
import { Info, Play, Plus, TriangleAlert } from '@lucide/vue';
import { computed, toRefs, watch } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import {
  findProblems,
  withDefaultsFor,
  type Descriptor,
} from '../../../electron/common/parameters/descriptor.ts';
import { defaultsOf, fieldsOf, type Field } from '../../../electron/common/parameters/fields.ts';
import { InputError } from '../../../electron/common/errors.ts';
import {
  describePlan,
  hasParameter,
  planSweep,
  type SweepPlan,
  type SweepRequest,
  type Values,
} from '../../../electron/analyses/experiments/sweep.ts';
import { formatCount } from '../../../electron/common/format.ts';
import ActionMenu from '../../components/controls/ActionMenu.vue';
import IconButton from '../../components/controls/IconButton.vue';
import ParameterForm from '../../components/ParameterForm.vue';
import { draftFields, useDraft } from '../../components/use-draft.ts';
import { screensOf } from '../../feature.ts';
import { isUnderWay, once } from '../../once.ts';
import { api } from '../../rpc.ts';
import { useRuns } from '../../stores/runs.ts';
import { useComparison } from '../compare-runs/store.ts';
import AxisRow from './AxisRow.vue';
import { axisOf, newDraft, typedNumber, type SweepDraft } from './draft.ts';
import SearchOptions from './SearchOptions.vue';

const { dataset, descriptor, draftKey, parameters } = defineProps<{
  dataset: DatasetRecord;
  descriptor: Descriptor;
  draftKey: string;
  parameters?: Values;
}>();
const emit = defineEmits<{ edited: []; started: [] }>();

const fields = fieldsOf(descriptor);
const screens = screensOf(descriptor.name);
const fieldNamed = (name: string): Field => fields.find((field) => field.name === name)!;

function firstDraft(): SweepDraft {
  const values: Values = {
    ...defaultsOf(fields),
    ...withDefaultsFor(descriptor, dataset, parameters ?? screens.example),
  };
  const varied = hasParameter(descriptor, 'lambda') ? 'lambda' : fields[0]!.name;
  return {
    fixed: values,
    axes: [newDraft(fieldNamed(varied), values[varied])],
    search: { way: 'grid', trials: '20', seed: '1', repeat: 'once', seeds: '3' },
  };
}

const sweepDraft = useDraft(draftKey, firstDraft);
if (parameters) sweepDraft.value = firstDraft();
watch(sweepDraft, () => emit('edited'));
const { fixed, axes: drafts, search } = toRefs(draftFields(sweepDraft));

function vary(name: string): void {
  drafts.value = [...drafts.value, newDraft(fieldNamed(name), fixed.value[name])];
}

/** What the sweep sets itself. */
const swept = computed(() => [
  ...drafts.value.map(({ parameter }) => parameter),
  ...(search.value.repeat === 'folds' ? ['split', 'fold'] : []),
]);
const unvaried = computed(() =>
  fields
    .filter(({ name }) => !swept.value.includes(name))
    .map(({ name, title }) => ({ key: name, label: title })),
);
const shownValues = computed(() =>
  search.value.repeat === 'folds' ? { ...fixed.value, split: 'folds' } : fixed.value,
);

const request = computed((): SweepRequest => {
  const { way, trials, seed, repeat, seeds } = search.value;
  const isRandom = way === 'random';
  return {
    fixed: fixed.value,
    axes: drafts.value.map((draft) => axisOf(fieldNamed(draft.parameter), draft, isRandom)),
    random: isRandom ? { trials: typedNumber(trials), seed: typedNumber(seed) } : undefined,
    repeat: repeat === 'folds' ? 'folds' : repeat === 'seeds' ? { seeds: typedNumber(seeds) } : undefined,
  };
});
const outcome = computed((): { plan?: SweepPlan; problem?: string } => {
  try {
    const plan = planSweep(descriptor, request.value);
    const problem = plan.runs.map((run) => descriptor.obstacle?.(dataset, run)).find(Boolean);
    return problem ? { problem } : { plan };
  } catch (error) {
    if (error instanceof InputError) return { problem: error.message };
    throw error;
  }
});
const fixedProblems = computed(() =>
  findProblems(descriptor, shownValues.value).filter(
    ({ parameter }) => parameter && !swept.value.includes(parameter),
  ),
);

function fix(values: Values): void {
  fixed.value = search.value.repeat === 'folds' ? { ...values, split: fixed.value.split } : values;
}

async function start(): Promise<void> {
  if (!outcome.value.plan) return;
  const subject = { datasetId: dataset.id, analysis: descriptor.name, choice: useRuns().choice };
  const { sweep } = await api.sweep.start({ ...subject, ...request.value });
  emit('started');
  useComparison().show(dataset.id, sweep.id);
}
</script>

<template>
  <form
    class="stack readable"
    :aria-label="`Sweep of ${descriptor.label}`"
    @submit.prevent="once(draftKey, start)"
  >
    <div class="card row summary">
      <div class="grow" role="status">
        <template v-if="outcome.plan">
          <h2 class="large">{{ describePlan(outcome.plan, request) }}</h2>
          <p v-for="notice in outcome.plan.notices" :key="notice" class="row muted">
            <Info :size="14" />{{ notice }}
          </p>
        </template>
        <template v-else>
          <h2 class="large">Not ready to start</h2>
          <p class="row problem"><TriangleAlert :size="14" />{{ outcome.problem }}</p>
        </template>
      </div>
      <IconButton
        :icon="Play"
        type="primary"
        attr-type="submit"
        :disabled="!outcome.plan"
        :loading="isUnderWay(draftKey)"
      >
        Start{{
          outcome.plan && outcome.plan.runs.length > 1 ? ` ${formatCount(outcome.plan.runs.length)} runs` : ''
        }}
      </IconButton>
    </div>

    <section class="card stack rows" aria-label="What varies">
      <h2>What varies</h2>
      <AxisRow
        v-for="(draft, at) in drafts"
        :key="draft.parameter"
        :model-value="draft"
        :field="fieldNamed(draft.parameter)"
        :dataset="dataset"
        :analysis="descriptor.name"
        :is-random="search.way === 'random'"
        @update:model-value="drafts = drafts.with(at, $event)"
        @remove="drafts = drafts.toSpliced(at, 1)"
      />
      <ActionMenu
        v-if="unvaried.length > 0"
        label="Parameters"
        placement="bottom-start"
        scrollable
        style="max-height: 320px"
        :options="unvaried"
        @select="vary"
      >
        <IconButton :icon="Plus" class="add" size="small" dashed>Vary a parameter</IconButton>
      </ActionMenu>
      <SearchOptions v-model="search" :descriptor="descriptor" />
    </section>

    <section v-if="unvaried.length > 0" class="card stack rows" aria-label="What stays fixed">
      <h2>What stays fixed</h2>
      <ParameterForm
        :model-value="shownValues"
        :descriptor="descriptor"
        :dataset="dataset"
        :problems="fixedProblems"
        :custom="screens.fields"
        :omit="swept"
        @update:model-value="fix"
      />
    </section>
  </form>
</template>

<style scoped>
/* The count and the start button stay in sight over a long form. */
.summary.card {
  position: sticky;
  top: -19px;
  z-index: 2;
  min-height: 66px;
  padding-block: 8px;
}

.summary p.row {
  gap: 6px;
}

.rows {
  gap: 10px;
}

.add {
  align-self: start;
}
</style>
