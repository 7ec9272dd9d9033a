<script setup lang="ts">
import { computed } from 'vue';
import type { Descriptor } from '../../../electron/common/parameters/descriptor.ts';
import type { Field } from '../../../electron/common/parameters/fields.ts';
import { spreadOf, type Setting, type Spread } from '../../../electron/analyses/experiments/comparison.ts';
import type { Metric } from '../../../electron/analyses/experiments/metrics.ts';
import type { Interval } from '../../../electron/analyses/recommenders/evaluate/bootstrap.ts';
import { formatDecimal } from '../../../electron/common/format.ts';
import BestMark from './BestMark.vue';
import { parameterColumn, type SortedColumn } from './columns.ts';
import IntervalBar from '../../components/IntervalBar.vue';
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

const rangeOf = ({ mean, least, most }: Row): Interval => ({ mean, low: least, high: most });
const ranges = computed(() => rows.value.map(rangeOf));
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
        <IntervalBar :interval="rangeOf(row)" :among="ranges" />
        <BestMark v-if="row.setting[0] === best?.[0]" />
      </span>
    </template>
  </SortedTable>
</template>
