<script setup lang="ts">
import { Ellipsis } from '@lucide/vue';
import { computed, shallowRef } from 'vue';
import type { Descriptor } from '../../../electron/common/parameters/descriptor.ts';
import type { Field } from '../../../electron/common/parameters/fields.ts';
import { curveEnds } from '../../../electron/analyses/experiments/comparison.ts';
import { formatMetric, timeMetric, type Metric } from '../../../electron/analyses/experiments/metrics.ts';
import { specNamed } from '../../../electron/analyses/specs.ts';
import { traitsOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { actionsOn, type MenuAtPoint } from '../../actions.ts';
import ContextMenu from '../../components/ContextMenu.vue';
import RunStatus from '../../components/RunStatus.vue';
import { useNavigation } from '../../stores/navigation.ts';
import { palette } from '../../theme.ts';
import BestMark from './BestMark.vue';
import { parameterColumn, resultColumn, type SortedColumn } from './columns.ts';
import SortedTable from './SortedTable.vue';
import type { Sorting } from './store.ts';

const { descriptor, runs, fields, metric, singledOut } = defineProps<{
  descriptor: Descriptor;
  runs: RunRecord[];
  fields: Field[];
  metric: Metric;
  singledOut: RunRecord[];
  best: RunRecord[];
}>();
defineEmits<{ toggle: [run: RunRecord] }>();
const sorting = defineModel<Sorting>('sorting');
const { show } = useNavigation();

const { validation, headline } = specNamed(descriptor.name).metrics;
const ends = computed(() => new Map(metric.hasCurve ? runs.map((run) => [run, curveEnds(run, metric)]) : []));
const hasUnvalidated = computed(() => [...ends.value.values()].some((found) => found && !found.validated));

function keptColumn(shown: Metric): SortedColumn<RunRecord> {
  const help =
    shown === timeMetric ? 'Computing, without loading the data' : 'Of the model that the run kept';
  return { ...resultColumn(shown), help };
}

function endColumn(end: 'best' | 'last', title: string, help: string): SortedColumn<RunRecord> {
  const key = (run: RunRecord): number | undefined => ends.value.get(run)?.[end];
  return {
    ...resultColumn(metric),
    id: end,
    title,
    help,
    key,
    text: (run) => formatMetric(metric, key(run)),
  };
}

const columns = computed((): SortedColumn<RunRecord>[] => {
  const results = [...new Set([validation, headline, timeMetric])].filter(
    (other): other is Metric =>
      !!other && other !== metric && runs.some((run) => other.of(run) !== undefined),
  );
  return [
    { id: 'run', title: 'Run', text: ({ name }) => name, key: ({ name }) => name },
    ...fields.map((field) => parameterColumn<RunRecord>(descriptor, field, (run) => run)),
    ...(metric.hasCurve
      ? [
          endColumn('best', `${metric.title}: best`, 'At the iteration that was best on validation'),
          endColumn('last', 'Last', 'At the last iteration'),
        ]
      : [keptColumn(metric)]),
    ...results.map(keptColumn),
    { id: 'actions', title: '', text: () => '' },
  ];
});

function colourOf(run: RunRecord): string | undefined {
  return palette.value.series[singledOut.indexOf(run)];
}

const menu = shallowRef<MenuAtPoint>();

function openMenu({ currentTarget }: MouseEvent, run: RunRecord): void {
  const { right, bottom } = (currentTarget as HTMLElement).getBoundingClientRect();
  menu.value = { x: right, y: bottom, actions: actionsOn(run).filter(({ label }) => label !== 'Compare') };
}
</script>

<template>
  <SortedTable
    v-model:sorting="sorting"
    label="Compared runs"
    :columns="columns"
    :rows="runs"
    :page-size="20"
    empty="No run passes the filter."
  >
    <template #run="{ row }">
      <span class="row">
        <input
          type="checkbox"
          :checked="singledOut.includes(row)"
          :style="{ accentColor: colourOf(row) }"
          :aria-label="`Colour ${row.name} in the charts`"
          title="Colour it in the charts"
          @change="$emit('toggle', row)"
        />
        <button
          type="button"
          class="plain ellipsis link name"
          :title="row.name"
          @click="show({ kind: 'run', id: row.id })"
        >
          {{ row.name }}
        </button>
        <BestMark v-if="best.includes(row)" />
        <RunStatus v-if="row.status !== 'done'" :status="row.status" :title="row.failure?.message" />
      </span>
    </template>
    <template #best="{ row }">
      <template v-if="ends.get(row)">
        <span class="muted at"
          >{{ traitsOf(row).round }} {{ ends.get(row)!.bestIteration
          }}{{ ends.get(row)!.validated ? '' : '*' }}</span
        >
        {{ metric.format(ends.get(row)!.best) }}
      </template>
      <template v-else>–</template>
    </template>
    <template #actions="{ row }">
      <button
        type="button"
        class="plain row more"
        :aria-label="`Actions for ${row.name}`"
        @click="openMenu($event, row)"
      >
        <Ellipsis :size="15" />
      </button>
    </template>
  </SortedTable>
  <p v-if="hasUnvalidated" class="muted">
    * With no validation part, this is only the curve’s own best point. It flatters the run, so do not choose
    by it.
  </p>
  <ContextMenu v-model="menu" placement="bottom-end" />
</template>

<style scoped>
.name {
  max-width: 220px;
}

.at {
  margin-right: 4px;
  font-size: 11.5px;
}

.more {
  margin-left: auto;
}
</style>
