<script setup lang="ts">
import { computed } from 'vue';
import { rmseChart } from '../../../electron/common/charts/als.ts';
import type { als } from '../../../electron/common/descriptors/als.ts';
import type { ResultOf } from '../../../electron/common/descriptors/descriptor.ts';
import { formatCount, formatDecimal } from '../../../electron/common/format.ts';
import type { HistoryPoint, RunRecord } from '../../../electron/common/run.ts';
import ChartCard from '../../components/ChartCard.vue';
import StatTiles, { type Stat } from '../../components/StatTiles.vue';

const { run } = defineProps<{ run: RunRecord }>();

const stats = computed((): Stat[] => {
  const result = run.result as ResultOf<typeof als> | null;
  const last = run.history.at(-1);
  const tested = run.history.filter(({ testRmse }) => typeof testRmse === 'number');
  const best = tested.reduce<HistoryPoint | undefined>(
    (lowest, point) => (lowest && lowest.testRmse! <= point.testRmse! ? lowest : point),
    undefined,
  );
  const rows = (count: number | undefined): string =>
    count === undefined ? `after iteration ${last?.iteration}` : `on ${formatCount(count)} ratings`;
  const train = { label: 'Train RMSE', value: formatDecimal(last?.trainRmse), note: rows(result?.trainRows) };
  if (!best) return [train, { label: 'Test RMSE', value: '–', note: 'no ratings were held out' }];
  return [
    { label: 'Test RMSE', value: formatDecimal(last?.testRmse), note: rows(result?.testRows) },
    train,
    {
      label: 'Lowest test RMSE',
      value: formatDecimal(best.testRmse),
      note: `at iteration ${best.iteration}`,
    },
    {
      label: 'Cold test ratings',
      value: result ? formatCount(result.coldRows) : '–',
      note: 'user or item not in training',
    },
  ];
});
</script>

<template>
  <StatTiles :stats="stats" />
  <ChartCard :spec="rmseChart(run)" :height="340" />
</template>
