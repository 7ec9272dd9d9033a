<script setup lang="ts">
import { ChartSpline } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed, type Component } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { guestsOf, kindOf, rivalModels } from '../../../electron/analyses/recommenders/rivals.ts';
import { formatCount } from '../../../electron/common/format.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { specOf } from '../../../electron/analyses/specs.ts';
import SelectBox from '../../components/controls/SelectBox.vue';
import EmptyState from '../../components/EmptyState.vue';
import { useProject } from '../../stores/project.ts';
import { showSweepForm } from '../sweep/navigation.ts';
import ModelComparison from './ModelComparison.vue';
import RunComparison from './RunComparison.vue';
import { scopeOf, useComparison } from './store.ts';

interface Scope {
  id: string;
  label: string;
  runs: RunRecord[];
  view: Component;
  props: object;
}

const { dataset } = defineProps<{ dataset: DatasetRecord }>();
const project = useProject();
const comparison = useComparison();

const known = computed(() => project.runsOf(dataset.id).filter(specOf));
const scopes = computed((): Scope[] => {
  const sweeps = [
    ...Map.groupBy(
      known.value.filter(({ sweep }) => sweep),
      scopeOf,
    ),
  ].reverse();
  const analyses = [...Map.groupBy(known.value, kindOf)].filter(([, runs]) => runs.length > 1);
  const ofOneKind = [...sweeps, ...analyses].map(([id, runs]) => {
    const descriptor = specOf(runs[0]!)!;
    const sweep = id === descriptor.name ? undefined : runs[0]!.sweep!.name;
    const label = `${sweep ? `${sweep}: ${descriptor.label}` : `All ${descriptor.label} runs`} (${formatCount(runs.length)})`;
    return { id, runs, label, props: { descriptor, sweep, scope: id }, view: RunComparison };
  });
  const ofOneTask = rivalModels([...known.value, ...guestsOf(known.value, project.runs)]).map(
    ([task, runs]) => {
      const label = `All ${task} models (${formatCount(runs.length)})`;
      return { id: task, runs, label, props: { task }, view: ModelComparison };
    },
  );
  return [...ofOneKind, ...ofOneTask];
});
const scope = computed(() => {
  const withId = (wanted?: string): Scope | undefined => scopes.value.find(({ id }) => id === wanted);
  const latest = known.value.at(-1);
  return withId(comparison.scopes.get(dataset.id)) ?? withId(latest && scopeOf(latest)) ?? scopes.value[0];
});
</script>

<template>
  <component :is="scope.view" v-if="scope" :key="scope.id" v-bind="scope.props" :live-runs="scope.runs">
    <SelectBox
      :width="230"
      label="Runs to compare"
      :value="scope.id"
      :options="scopes.map(({ id, label }) => ({ value: id, label }))"
      :consistent-menu-width="false"
      @update:value="comparison.scopes.set(dataset.id, $event)"
    />
  </component>
  <EmptyState v-else :icon="ChartSpline" title="Nothing to compare yet">
    It takes two runs of one analysis, or two recommenders with one task. A sweep makes many at once, and
    shows which setting is best.
    <template #actions
      ><NButton @click="showSweepForm({ datasetId: dataset.id })">Set up a sweep</NButton></template
    >
  </EmptyState>
</template>
