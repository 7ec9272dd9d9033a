<script setup lang="ts">
import { ChartSpline } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { describeCurveUsers } from '../../../electron/analyses/recommenders/charts/curves.ts';
import {
  metricCoordinate,
  overlaidCurves,
  parallelCoordinates,
  parameterCoordinate,
  type Compared,
} from '../../../electron/analyses/experiments/charts.ts';
import type { Descriptor } from '../../../electron/common/parameters/descriptor.ts';
import {
  bestSetting,
  differingFields,
  isRepeatField,
  parametersOf,
  rankRuns,
  settingsOf,
} from '../../../electron/analyses/experiments/comparison.ts';
import { specNamed } from '../../../electron/analyses/specs.ts';
import { numberOf } from '../../../electron/analyses/experiments/metrics.ts';
import { formatCount } from '../../../electron/common/format.ts';
import { isActive, type RunRecord } from '../../../electron/common/run.ts';
import BatchProgress from '../../components/BatchProgress.vue';
import DeferredPart from '../../components/DeferredPart.vue';
import EmptyState from '../../components/EmptyState.vue';
import { describeRun, parameterText } from '../../describe-run.ts';
import { palette } from '../../theme.ts';
import BestSetting from './BestSetting.vue';
import HeadToHead from './HeadToHead.vue';
import MetricChoice from './MetricChoice.vue';
import RangeFilter from './RangeFilter.vue';
import RunsChart from './RunsChart.vue';
import RunsTable from './RunsTable.vue';
import SpreadTable from './SpreadTable.vue';
import { useComparison } from './store.ts';
import { usePaced } from './use-paced.ts';
import { useRunFilter } from './use-run-filter.ts';

const LEADERS = 3;

/** The default slot leads the toolbar. */
const { descriptor, liveRuns, scope } = defineProps<{
  descriptor: Descriptor;
  liveRuns: RunRecord[];
  scope: string;
  sweep?: string;
}>();
const arrangement = useComparison().arrangementOf(liveRuns[0]!.datasetId, scope);

const runs = usePaced(() => liveRuns);
const ranked = computed(() => rankRuns(descriptor, runs.value));
const fields = computed(() => differingFields(descriptor, runs.value));
const tunedFields = computed(() => fields.value.filter((field) => !isRepeatField(field)));
const settings = computed(() => settingsOf(descriptor, runs.value));
const best = computed(() =>
  tunedFields.value.length > 0 ? bestSetting(descriptor, settings.value) : undefined,
);

const metrics = specNamed(descriptor.name).metrics;
const offered = computed(() =>
  metrics.all.filter((one) =>
    runs.value.some((run) => (run.history[0]?.[one.key] ?? one.of(run)) !== undefined),
  ),
);
const metric = computed(
  () => offered.value.find(({ key }) => key === arrangement.metric) ?? offered.value[0],
);

const coordinates = computed(() => [
  ...fields.value.map((field) =>
    parameterCoordinate(
      field,
      runs.value,
      (run) => parametersOf(descriptor, run).get(field.name),
      (value) => parameterText(field, value),
    ),
  ),
  ...(metric.value ? [metricCoordinate(metric.value)] : []),
]);

const { filter, resets, isFiltered, passing, brush, clear } = useRunFilter(ranked, coordinates);

const singledOut = computed(() => {
  const { ticked } = arrangement;
  if (ticked) return ticked.flatMap((id) => runs.value.find((run) => run.id === id) ?? []);
  const drawn = passing.value.filter(({ history, result }) => result ?? history.length > 0);
  if (drawn.length <= LEADERS + 2) return runs.value.filter((run) => drawn.includes(run));
  const chosen =
    best.value && best.value.setting.length > 1 && !isFiltered.value
      ? best.value.setting
      : drawn.slice(0, LEADERS);
  return chosen.slice(0, palette.value.series.length);
});

/** There are only so many colours, so one more tick takes the place of the oldest. */
function toggle({ id }: RunRecord): void {
  const ids = singledOut.value.map((run) => run.id);
  arrangement.ticked = ids.includes(id)
    ? ids.filter((other) => other !== id)
    : [...ids, id].slice(-palette.value.series.length);
}

const compared = computed((): Compared | undefined => {
  const describe = (run: RunRecord): string => describeRun(descriptor, fields.value, run).join('\n');
  return metric.value && { runs: runs.value, singledOut: singledOut.value, metric: metric.value, describe };
});
const curves = computed(() => {
  if (!compared.value?.metric.hasCurve) return undefined;
  const sampled = runs.value.find(({ result }) => Number(result?.historyUsers) < Number(result?.testUsers));
  const note = sampled && metric.value!.better === 'higher' ? describeCurveUsers(sampled) : '';
  return overlaidCurves(
    { ...compared.value, runs: [...new Set([...passing.value, ...singledOut.value])] },
    note,
  );
});
const parallel = computed(() =>
  compared.value &&
  fields.value.length > 0 &&
  runs.value.some((run) => numberOf(metric.value!, run) !== undefined)
    ? parallelCoordinates(compared.value, coordinates.value)
    : undefined,
);
/** One run of each setting. */
const rivals = computed(() => {
  const leaders = new Set(settings.value.map(([first]) => first));
  return ranked.value.filter((run) => leaders.has(run) && run.result?.testRows);
});
const passingSettings = computed(() => {
  const kept = new Set(passing.value);
  return settings.value.filter((setting) => setting.some((run) => kept.has(run)));
});
</script>

<template>
  <div class="row wrap tools">
    <slot />
    <MetricChoice v-if="metric" :metric="metric" :offered="offered" @choose="arrangement.metric = $event" />
    <span class="grow muted">
      <template v-if="isFiltered"
        >{{ formatCount(passing.length) }} of {{ formatCount(runs.length) }} runs pass the filter</template
      >
      <template v-else-if="metrics.validation && offered.length > 0 && !offered.includes(metrics.validation)">
        Naming a best run takes a validation part, as in a sweep.
      </template>
    </span>
    <NButton v-if="isFiltered" size="small" @click="clear">Clear the filter</NButton>
    <RangeFilter
      v-if="parallel"
      v-model="filter"
      :coordinates="coordinates"
      :runs="ranked"
      @update:model-value="resets++"
    />
    <NButton v-if="arrangement.ticked" size="small" quaternary @click="arrangement.ticked = undefined"
      >Reset colours</NButton
    >
  </div>
  <BatchProgress :runs="liveRuns" :name="sweep" />
  <BestSetting
    v-if="best"
    :descriptor="descriptor"
    :choice="best"
    :fields="tunedFields"
    :is-final="!runs.some(isActive)"
  />
  <div v-if="curves || parallel" :class="coordinates.length > 5 ? 'stack' : 'panels'">
    <RunsChart v-if="curves" :spec="curves" />
    <RunsChart v-if="parallel" :key="resets" :spec="parallel" @brush="brush" />
  </div>
  <EmptyState
    v-else-if="!metric"
    :icon="ChartSpline"
    :title="runs.some(isActive) ? 'No results yet' : 'No results'"
  >
    {{
      runs.some(isActive)
        ? 'They appear here as the runs go on.'
        : 'None of these runs got far enough to have one.'
    }}
  </EmptyState>
  <DeferredPart
    ><HeadToHead
      v-if="rivals.length > 1 && !runs.some(isActive)"
      v-model="arrangement.pair"
      :runs="rivals"
      :describe="(run) => describeRun(descriptor, tunedFields, run).join(' · ')"
  /></DeferredPart>
  <DeferredPart
    ><SpreadTable
      v-if="metric && settings.some(({ length }) => length > 1)"
      v-model:sorting="arrangement.settingOrder"
      :descriptor="descriptor"
      :settings="passingSettings"
      :fields="tunedFields"
      :metric="metric"
      :best="best?.setting"
  /></DeferredPart>
  <DeferredPart
    ><RunsTable
      v-model:sorting="arrangement.runOrder"
      :descriptor="descriptor"
      :runs="passing"
      :fields="fields"
      :metric="metric ?? metrics.all[0]!"
      :singled-out="singledOut"
      :best="best?.setting ?? []"
      @toggle="toggle"
  /></DeferredPart>
</template>

<style scoped>
.tools > .grow:not(:empty) {
  flex-basis: auto;
}
</style>
