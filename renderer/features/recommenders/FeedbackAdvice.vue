<script setup lang="ts">
import { Lightbulb } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { specNamed } from '../../../electron/analyses/specs.ts';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';

const { dataset } = defineProps<{ dataset: DatasetRecord }>();
const analysis = defineModel<string>('analysis', { required: true });

const hasRatings = computed(() => dataset.kind === 'ratings' && !dataset.location);
const { answer: advice, failure } = useQuery(
  () => dataset.id,
  async (datasetId) => (hasRatings.value ? api.dataset.advice({ datasetId }) : undefined),
);
const title = computed(
  () => advice.value && (advice.value.analysis === 'als' ? 'explicit ALS' : 'implicit ALS'),
);
/** The graph recommender for the same task. */
const alternative = computed(() => (advice.value?.analysis === 'als' ? 'STAR-GCN' : 'LightGCN'));
const isFollowed = computed(
  () => !advice.value || taskOf(advice.value) === taskOf({ analysis: analysis.value }),
);
</script>

<template>
  <!-- It holds its place from the start, so that the form does not jump under the pointer. -->
  <aside
    v-if="hasRatings && !specNamed(analysis).forRun"
    class="card row readable advice"
    :class="{ urging: !isFollowed }"
    aria-label="Suggestion"
  >
    <Lightbulb :size="16" :class="{ muted: isFollowed }" />
    <p v-if="advice" class="grow">
      <strong>This data suits {{ title }} or {{ alternative }}.</strong>
      <span :class="{ muted: isFollowed }">{{ advice.reason }}</span>
    </p>
    <p v-else class="grow muted">{{ failure?.message ?? 'Looking at the values…' }}</p>
    <NButton v-if="advice && !isFollowed" size="small" type="primary" @click="analysis = advice.analysis">
      Use {{ title }}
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
