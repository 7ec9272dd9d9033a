<script setup lang="ts">
// A finished recommender's test figures, a table at a time.
import { NButton } from 'naive-ui';
import { computed, ref } from 'vue';
import { INTERVAL_ROW, testTables } from '../../../electron/analyses/recommenders/evaluate/tables.ts';
import { traitsOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import { useNavigation } from '../../stores/navigation.ts';
import ResultTable from '../runs/ResultTable.vue';
import { LIST_MODEL } from './list-model.ts';

const { run } = defineProps<{ run: RunRecord }>();
const { show } = useNavigation();

const traits = computed(() => traitsOf(run));
const tables = computed(() =>
  testTables(run, traits.value, {
    own: traits.value.isOutside ? 'These lists' : 'This model',
    baseline: (title) => title,
  }),
);
const chosen = ref<string>();
const table = computed(() => tables.value.find(({ name }) => name === chosen.value) ?? tables.value[0]);
</script>

<template>
  <div v-if="table" class="stack tight" :class="{ ranged: table.rows[1]?.[0] === INTERVAL_ROW }">
    <div v-if="tables.length > 1" class="row">
      <SegmentedChoice
        :model-value="table.name"
        label="Test figures"
        :choices="tables.map(({ name, title }) => [name, title] as const)"
        @update:model-value="chosen = $event"
      />
    </div>
    <ResultTable :key="table.name" :table="table" />
    <div v-if="traits.task === 'rating' && table.name === 'lists'" class="row">
      <p class="grow">
        A model that is trained to rank usually makes far better lists from the same ratings.
      </p>
      <NButton
        size="small"
        @click="show({ kind: 'new-run', datasetId: run.datasetId, analysis: LIST_MODEL })"
      >
        Make lists instead…
      </NButton>
    </div>
  </div>
</template>

<style scoped>
.ranged :deep(tbody tr:first-child) {
  font-weight: 600;
}

.ranged :deep(tbody tr:nth-child(2)) {
  color: var(--muted);
}
</style>
