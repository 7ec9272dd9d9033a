<script setup lang="ts">
import { computed } from 'vue';
import type { Descriptor } from '../../../electron/common/parameters/descriptor.ts';
import type { Field } from '../../../electron/common/parameters/fields.ts';
import { spreadOf, type Setting, type Spread } from '../../../electron/analyses/experiments/comparison.ts';
import type { Metric } from '../../../electron/analyses/experiments/metrics.ts';
import { formatDecimal } from '../../../electron/common/format.ts';
import BestMark from './BestMark.vue';
import { parameterColumn, type SortedColumn } from './columns.ts';
import SortedTable from './SortedTable.vue';
import type { Sorting } from './store.ts';

type Row = Spread & { setting: Setting };

const { descriptor, settings, fields, metric } = defineProps<{
  descriptor: Descriptor;
  settings: Setting[];
  /** Those that differ, apart from the fold and the seed. */
  fields: Field[];
  metric: Metric;
  best?: Setting;
}>();
const sorting = defineModel<Sorting>('sorting');

const rows = computed(() =>
  settings.flatMap((setting): Row[] => {
    const spread = spreadOf(setting, metric);
    return spread ? [{ ...spread, setting }] : [];
  }),
);

const columns = computed((): SortedColumn<Row>[] => {
  const format = (value: number): string => (metric.better ? metric.format(value) : formatDecimal(value, 1));
  const figure = (id: 'mean' | 'deviation' | 'least' | 'most', title: string): SortedColumn<Row> => ({
    id,
    title,
    numeric: true,
    highestFirst: id !== 'deviation' && metric.better !== 'lower',
    text: (row) => (row[id] === null ? '–' : format(row[id])),
    key: (row) => row[id] ?? undefined,
  });
  return [
    ...fields.map((field) => parameterColumn<Row>(descriptor, field, ({ setting }) => setting[0]!)),
    { id: 'runs', title: 'Runs', numeric: true, text: ({ runs }) => String(runs), key: ({ runs }) => runs },
    figure('mean', `${metric.title}: mean`),
    figure('deviation', 'Deviation'),
    figure('least', 'Lowest'),
    figure('most', 'Highest'),
    { id: 'range', title: 'Range and mean', text: () => '' },
  ];
});

const place = computed(() => {
  const least = Math.min(...rows.value.map((row) => row.least));
  const width = Math.max(...rows.value.map((row) => row.most)) - least;
  return (value: number): string => `${width > 0 ? 3 + (94 * (value - least)) / width : 50}%`;
});
</script>

<template>
  <SortedTable
    v-model:sorting="sorting"
    label="Spread over folds and seeds"
    :columns="columns"
    :rows="rows"
    :fallback="{ column: 'mean', descending: metric.better !== 'lower' }"
    :page-size="8"
    empty="No finished run has this figure."
  >
    <template #range="{ row }">
      <span class="row">
        <svg class="range" aria-hidden="true">
          <line :x1="place(row.least)" :x2="place(row.most)" y1="7" y2="7" />
          <circle :cx="place(row.mean)" cy="7" r="3.5" />
        </svg>
        <BestMark v-if="row.setting[0] === best?.[0]" />
      </span>
    </template>
  </SortedTable>
</template>

<style scoped>
.range {
  flex: none;
  width: 170px;
  height: 14px;
  fill: var(--accent);
}

line {
  stroke: var(--accent);
  stroke-linecap: round;
  stroke-opacity: 0.45;
  stroke-width: 3;
}
</style>
