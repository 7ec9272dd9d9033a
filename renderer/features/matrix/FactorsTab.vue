<script setup lang="ts">
import { NAlert } from 'naive-ui';
import { computed, shallowRef } from 'vue';
import { factorErrorChart } from '../../../electron/analyses/matrix/charts.ts';
import { taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import type { FactorError } from '../../../electron/common/datasets/matrix-picture.ts';
import { formatDecimal, formatQuantity } from '../../../electron/common/format.ts';
import type { Progress } from '../../../electron/common/progress.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import ChartCard from '../../components/ChartCard.vue';
import StatTiles, { type Stat } from '../../components/StatTiles.vue';
import TaskProgress from '../../components/TaskProgress.vue';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';

const MOST_OF_THE_GAIN = 0.9;

const { run } = defineProps<{ run: RunRecord }>();

const progress = shallowRef<Progress>({ stage: 'Ordering the factors' });
const {
  answer: errors,
  failure,
  loading,
} = useQuery(
  () => run.id,
  (runId, signal) =>
    api.matrix.factorErrors({ runId }, { signal, onProgress: (now) => (progress.value = now) }),
);

const stats = computed((): Stat[] => {
  const points = errors.value ?? [];
  if (points.length === 0) return [];
  const tested = points[0]!.testRmse !== null;
  const of = ({ trainRmse, testRmse }: FactorError): number => testRmse ?? trainRmse;
  const note = tested ? 'test RMSE' : 'training RMSE';
  const first = points[taskOf(run) === 'rating' && !run.parameters.biases ? 1 : 0]!;
  const last = points.at(-1)!;
  const gain = of(first) - of(last);
  const enough = points.find((point) => of(first) - of(point) >= MOST_OF_THE_GAIN * gain)!;
  return [
    ...(first === last ? [first] : [first, last]).map((point) => ({
      label: `With ${formatQuantity(point.factors, 'factor')}`,
      value: formatDecimal(of(point)),
      note,
    })),
    ...(gain > 0
      ? [
          {
            label: '90% of that gain',
            value: formatQuantity(enough.factors, 'factor'),
            note: `${note} ${formatDecimal(of(enough))}`,
          },
        ]
      : []),
  ];
});
</script>

<template>
  <NAlert v-if="failure" :type="failure.code === 'cancelled' ? 'info' : 'error'">
    {{ failure.code === 'cancelled' ? 'Stopped. Open this tab again to start over.' : failure.message }}
  </NAlert>
  <TaskProgress v-else-if="loading" class="card" :progress="progress" />
  <template v-else-if="errors">
    <StatTiles :stats="stats" />
    <ChartCard :spec="factorErrorChart(run, errors)" :height="340" />
  </template>
</template>
