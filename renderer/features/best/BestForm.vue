<script setup lang="ts">
// One question, with the data's suggestion already chosen.
import { NCheckbox } from 'naive-ui';
import { computed, useId, watchEffect } from 'vue';
import { BEST, type Goal } from '../../../electron/analyses/recommenders/best/spec.ts';
import {
  goalFor,
  repeatShare,
  suggestsSeen,
} from '../../../electron/analyses/recommenders/best/suggestion.ts';
import { specNamed } from '../../../electron/analyses/specs.ts';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { formatPercent } from '../../../electron/common/format.ts';
import type { ParameterProblem } from '../../../electron/common/parameters/descriptor.ts';
import ParameterForm from '../../components/ParameterForm.vue';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import ModelChoice from './ModelChoice.vue';

const { dataset } = defineProps<{ dataset: DatasetRecord; draftKey: string; problems: ParameterProblem[] }>();
const values = defineModel<Record<string, unknown>>({ required: true });

const goals: Record<Goal, { title: string; text: string }> = {
  lists: { title: 'Make lists', text: 'Give each user the items that they are likeliest to want.' },
  ratings: { title: 'Predict ratings', text: 'Say how a user would rate an item.' },
};
const group = useId();
const repeats = repeatShare(dataset);
const { answer: advice, failure } = useQuery(
  () => dataset.id,
  async (datasetId) => (dataset.location ? undefined : api.dataset.advice({ datasetId })),
);
const suggested = computed(() => advice.value && goalFor(advice.value));

watchEffect(() => {
  if (values.value.goal !== undefined || !suggested.value) return;
  values.value = { ...values.value, goal: suggested.value, includeSeen: suggestsSeen(dataset) };
});
</script>

<template>
  <div
    class="goals"
    role="radiogroup"
    aria-label="Goal"
    :aria-busy="!advice && !failure && !dataset.location"
  >
    <label v-for="({ title, text }, goal) in goals" :key="goal" class="card row goal">
      <input
        type="radio"
        :name="group"
        :disabled="goal === 'ratings' && !dataset.hasValue"
        :checked="values.goal === goal"
        @change="values = { ...values, goal, models: undefined, merge: undefined, goOnFrom: undefined }"
      />
      <span class="grow">
        <strong>{{ title }}</strong>
        <span v-if="goal === suggested" class="small suggested">Suggested</span>
        <span class="muted text">{{ text }}</span>
      </span>
    </label>
  </div>
  <p v-if="!dataset.location" class="muted small">
    {{ advice?.reason ?? failure?.message ?? 'Looking at the values…' }}
  </p>
  <div v-if="values.goal === 'lists'" class="row wrap">
    <NCheckbox :checked="!!values.includeSeen" @update:checked="values = { ...values, includeSeen: $event }">
      Lists may hold items that the user already has
    </NCheckbox>
    <span v-if="repeats > 0" class="muted small">
      {{ formatPercent(repeats) }} of the rows repeat an earlier one’s user and item.
    </span>
  </div>
  <ParameterForm
    v-model="values"
    class="ruled rest"
    :descriptor="specNamed(BEST)"
    :dataset="dataset"
    :problems="problems"
    :omit="['goal', 'includeSeen']"
    :custom="{ models: ModelChoice }"
  />
</template>

<style scoped>
.goals {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 10px;
}

.goal.card {
  gap: 12px;
  cursor: pointer;
}

.goal:has(:disabled) {
  color: var(--muted);
  cursor: default;
}

.goal:has(:checked) {
  border-color: var(--accent);
  background: color-mix(in srgb, var(--accent) 8%, var(--surface));
}

input {
  margin: 0;
  accent-color: var(--accent);
}

.text {
  display: block;
}

.suggested {
  margin-left: 8px;
  padding: 1px 7px;
  border: 1px solid var(--accent);
  border-radius: 9px;
}

.rest {
  padding-top: 10px;
}
</style>
