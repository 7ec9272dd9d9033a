<script setup lang="ts">
import { Lightbulb } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { bayesian } from '../../../electron/analyses/recommenders/models/bayesian/spec.ts';
import { taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { specNamed } from '../../../electron/analyses/specs.ts';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import { LIST_MODEL } from './list-model.ts';

const { dataset } = defineProps<{ dataset: DatasetRecord }>();
const analysis = defineModel<string>('analysis', { required: true });

const hasRatings = computed(() => dataset.kind === 'ratings' && !dataset.location);
const { answer: advice, failure } = useQuery(
  () => dataset.id,
  async (datasetId) => (hasRatings.value ? api.dataset.advice({ datasetId }) : undefined),
);

/** Ratings suit both tasks, so there the question is what is wanted. Counts suit only lists. */
const suggestion = computed(() => {
  if (!advice.value) return undefined;
  const [task, { reason }] = [taskOf({ analysis: analysis.value }), advice.value];
  const lists = { analysis: LIST_MODEL, label: 'Make lists instead' };
  if (taskOf(advice.value) === 'ranking')
    return task === 'rating'
      ? { title: 'This data suits lists, and has no ratings to predict.', reason, way: lists, urges: true }
      : { title: 'This data suits a model that makes lists.', reason };
  if (task === 'rating')
    return {
      title: 'This predicts ratings. Do you want lists?',
      reason: `${reason} A model that is trained to rank makes far better lists from them.`,
      way: lists,
    };
  return {
    title: 'This makes lists from who rated what.',
    reason: `${reason} To predict those, choose a model of ratings.`,
    way: { analysis: bayesian.name, label: 'Predict ratings instead' },
  };
});
</script>

<template>
  <!-- It holds its place from the start, so that the form does not jump under the pointer. -->
  <aside
    v-if="hasRatings && !specNamed(analysis).forRun && !specNamed(analysis).model?.isOutside"
    class="card row readable advice"
    :class="{ urging: suggestion?.urges }"
    aria-label="Suggestion"
  >
    <Lightbulb :size="16" :class="{ muted: !suggestion?.urges }" />
    <p v-if="suggestion" class="grow">
      <strong>{{ suggestion.title }}</strong>
      <span :class="{ muted: !suggestion.urges }">{{ suggestion.reason }}</span>
    </p>
    <p v-else class="grow muted">{{ failure?.message ?? 'Looking at the values…' }}</p>
    <NButton
      v-if="suggestion?.way"
      size="small"
      :type="suggestion.urges ? 'primary' : 'default'"
      @click="analysis = suggestion.way.analysis"
    >
      {{ suggestion.way.label }}
    </NButton>
  </aside>
</template>

<style scoped>
.advice.card {
  gap: 12px;
  min-height: 56px;
  padding-block: 6px;
}

.urging.card {
  border-color: var(--accent);
  background: color-mix(in srgb, var(--accent) 8%, var(--surface));
}

strong {
  display: block;
}
</style>
