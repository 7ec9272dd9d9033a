<script setup lang="ts">
import { computed } from 'vue';
import { rmseChart } from '../../../electron/common/charts/als.ts';
import type { ExplicitResult } from '../../../electron/common/descriptors/recommender-results.ts';
import { formatCount, formatDecimal } from '../../../electron/common/format.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import ChartCard from '../../components/ChartCard.vue';
import StatTiles, { type Stat } from '../../components/StatTiles.vue';

const { run } = defineProps<{ run: RunRecord }>();

const stats = computed((): Stat[] => {
  const result = run.result as ExplicitResult | null;
  const errors = result ?? run.history.at(-1);
  const iteration = result?.keptIteration ?? run.history.length;
  const tested = typeof errors?.testRmse === 'number';
  const rows = (count: number | undefined): string =>
    count === undefined ? 'so far' : `on ${formatCount(count)} ratings`;
  return [
    {
      label: 'Test RMSE',
      value: formatDecimal(errors?.testRmse),
      note: tested ? rows(result?.testRows) : 'no ratings were held out',
    },
    { label: 'Train RMSE', value: formatDecimal(errors?.trainRmse), note: rows(result?.trainRows) },
    {
      label: 'Iteration',
      value: `${formatCount(iteration)} of ${formatCount(Number(run.parameters.iterations))}`,
      note: result && run.parameters.earlyStopping ? 'the best on validation, and kept' : undefined,
    },
    {
      label: 'Cold test ratings',
      value: result && tested ? formatCount(result.coldRows) : '–',
      note: 'user or item not in training',
    },
  ];
});
</script>

<template>
  <StatTiles :stats="stats" />
  <ChartCard :spec="rmseChart(run)" :height="340" />
</template>
