<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui';
import { computed } from 'vue';
import { repeatShare } from '../../../electron/analyses/recommenders/best/suggestion.ts';
import { datasetCharts } from '../../../electron/common/charts/dataset.ts';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { heading, nounsOf } from '../../../electron/common/datasets/words.ts';
import { formatCount, formatDecimal, formatQuantity } from '../../../electron/common/format.ts';
import { arcFacts, repeatedRows } from '../../../electron/common/graphs/direction.ts';
import ChartCard from '../../components/ChartCard.vue';
import ChoiceCard from '../../components/ChoiceCard.vue';
import FactList from '../../components/FactList.vue';
import StatTiles, { type Stat } from '../../components/StatTiles.vue';
import TaskProgress from '../../components/TaskProgress.vue';
import { applicableToDataset, contributions } from '../../feature.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import DirectionBar from './DirectionBar.vue';
import { datasetFacts, rowsWith } from './describe.ts';
import RowsBar from './RowsBar.vue';
import { useProfile } from './use-profile.ts';

const { dataset } = defineProps<{ dataset: DatasetRecord }>();
const { answer: profile, failure, loading } = useProfile(() => dataset.id);
const { show } = useNavigation();
const project = useProject();

const steps = computed(() =>
  project.runsOf(dataset.id).length > 0 ? [] : applicableToDataset(contributions('firstSteps'), dataset),
);
const stats = computed((): Stat[] => {
  const percent = (share: number): string => `${Number((100 * share).toPrecision(3))}%`;
  const count = (label: string, value: number): Stat => ({ label, value: formatCount(value) });
  const density = {
    label: 'Density',
    value: profile.value ? percent(profile.value.density) : '…',
  };
  if (dataset.kind === 'graph') {
    const { vertices, edges, selfLoops, merged } = dataset.summary;
    const facts = arcFacts(dataset);
    const hasArcs = dataset.directed !== false;
    const sizes = [
      { ...count('Edges', edges), note: hasArcs ? 'ignoring direction' : undefined },
      density,
      count('Self-loops', selfLoops),
    ];
    if (!facts) {
      const repeats = {
        ...count('Merged repeats', merged),
        note: hasArcs ? 'reverse arcs included' : undefined,
      };
      return [count('Vertices', vertices), ...sizes, repeats];
    }
    const repeats = repeatedRows(dataset, true);
    return [
      count('Vertices', vertices),
      {
        ...count('Arcs', facts.arcs),
        note: repeats > 0 ? `and ${formatQuantity(repeats, 'repeat')}` : undefined,
      },
      { label: 'Reciprocity', value: percent(facts.reciprocity), note: 'go both ways' },
      ...sizes,
    ];
  }
  const { summary, rows } = dataset;
  const { isLog, row, user, item } = nounsOf(dataset);
  const sizes = [
    count(heading(row), isLog ? rows : summary.ratings),
    count(heading(user), summary.users),
    count(heading(item), summary.items),
    density,
  ];
  const repeats = {
    label: 'Repeat rate',
    value: percent(repeatShare(dataset)),
    note: `had the ${item} already`,
  };
  if (isLog) return row.endsWith('count') && rows === summary.ratings ? sizes : [...sizes, repeats];
  return summary.mean === null
    ? sizes
    : [...sizes, { label: 'Mean rating', value: formatDecimal(summary.mean, 2) }];
});
const charts = computed(() => (profile.value ? datasetCharts(dataset, profile.value) : []));

const notice = computed(() => {
  const counts = {
    skipped: 'skipped',
    merged: 'merged with earlier ones',
    kept: 'kept with a remark',
  } as const;
  // Their repeats are events of their own, and have a tile.
  const hasEvents = dataset.kind === 'graph' ? dataset.hasTime : nounsOf(dataset).isLog;
  const parts = (['skipped', 'merged', 'kept'] as const).flatMap((outcome) => {
    const rows = rowsWith(outcome, dataset);
    return rows === 0 || (outcome === 'merged' && hasEvents)
      ? []
      : `${formatCount(rows)} ${rows === 1 ? 'row was' : 'rows were'} ${counts[outcome]}.`;
  });
  return [...(dataset.report?.warnings ?? []), ...parts].join(' ');
});
const needsAttention = computed(() => !!dataset.report?.warnings.length || rowsWith('skipped', dataset) > 0);
</script>

<template>
  <NAlert v-if="notice" :type="needsAttention ? 'warning' : 'info'">
    {{ notice }}
    <NButton text type="primary" @click="show({ kind: 'dataset', id: dataset.id, tab: 'report' })"
      >See the report</NButton
    >
  </NAlert>
  <StatTiles :stats="stats" />
  <nav v-if="steps.length > 0" class="steps" aria-label="First steps">
    <ChoiceCard
      v-for="{ label, icon, text, perform } in steps"
      :key="label"
      :icon="icon"
      :title="label"
      :text="text"
      @click="perform(dataset)"
    />
  </nav>
  <DirectionBar v-if="dataset.kind === 'graph'" :graph="dataset" />
  <NAlert v-if="failure" type="error">{{ failure.message }}</NAlert>
  <TaskProgress v-else-if="loading" class="card" :progress="{ stage: 'Counting degrees and values' }" />
  <div class="panels">
    <ChartCard v-for="spec in charts" :key="spec.title" :spec="spec" :height="220" />
    <FactList title="About this dataset" :facts="datasetFacts(dataset, profile?.times)" />
  </div>
  <RowsBar v-if="dataset.kind === 'ratings'" :dataset="dataset" />
</template>

<style scoped>
.steps {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(240px, 1fr));
  gap: 10px;
}

.panels {
  --least: 440px;
}
</style>
