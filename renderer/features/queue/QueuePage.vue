<script setup lang="ts">
import { ListOrdered, X } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { specNamed } from '../../../electron/analyses/specs.ts';
import { differingFields } from '../../../electron/analyses/experiments/comparison.ts';
import { formatCount } from '../../../electron/common/format.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import BatchProgress from '../../components/BatchProgress.vue';
import EmptyState from '../../components/EmptyState.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import PageFrame from '../../components/PageFrame.vue';
import RunStatus from '../../components/RunStatus.vue';
import { useQuery } from '../../components/use-query.ts';
import { describeRun, parameterSummary } from '../../describe-run.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import { useRuns } from '../../stores/runs.ts';
import { useComparison } from '../compare-runs/store.ts';

const project = useProject();
const runs = useRuns();
const { show } = useNavigation();
const comparison = useComparison();

// A resumed run goes to the back, so the project's order is not the queue's.
const { answer: waiting } = useQuery(
  () => runs.active.map(({ id }) => id),
  () => api.runs.waiting(),
);
const rows = computed(() => {
  const places = new Map(waiting.value?.map((id, place) => [id, place]));
  const placeOf = ({ id, status }: RunRecord): number =>
    status === 'running' ? -1 : (places.get(id) ?? places.size);
  return runs.active.toSorted((a, b) => placeOf(a) - placeOf(b));
});
const sweeps = computed(() => {
  const bySweep = Map.groupBy(project.runs, ({ sweep }) => sweep?.id);
  const ids = new Set(rows.value.flatMap(({ sweep }) => sweep?.id ?? []));
  return [...ids].map((id) => {
    const members = bySweep.get(id)!;
    const descriptor = specNamed(members[0]!.analysis);
    return { id, members, descriptor, fields: differingFields(descriptor, members) };
  });
});

/** From its sweep's other runs, or else from the defaults. */
function changes(run: RunRecord): string {
  const sweep = sweeps.value.find(({ id }) => id === run.sweep?.id);
  if (sweep?.fields.length) return describeRun(sweep.descriptor, sweep.fields, run).join(' · ');
  return parameterSummary(run);
}

const columns: Column<RunRecord>[] = [
  { title: 'Run', slot: 'run', text: ({ name }) => name },
  { title: 'Dataset', text: ({ datasetId }) => project.dataset(datasetId)?.name ?? '' },
  { title: 'Sweep', text: ({ sweep }) => sweep?.name ?? '–' },
  { title: 'Parameters', text: changes },
  { title: '', slot: 'cancel', text: () => '', numeric: true },
];
</script>

<template>
  <PageFrame
    title="Queue"
    :subtitle="
      rows.length > 0 ? `${formatCount(rows.length)} to go, one at a time` : 'Runs take their turns here'
    "
  >
    <template v-if="rows.length > 0" #actions>
      <NButton @click="runs.cancel(rows.map(({ id }) => id))">Cancel all</NButton>
    </template>
    <BatchProgress
      v-for="{ id, members } in sweeps"
      :key="id"
      :runs="members"
      :name="members[0]!.sweep!.name"
    >
      <NButton size="small" @click="comparison.show(members[0]!.datasetId, id)">Compare</NButton>
    </BatchProgress>
    <PagedTable
      v-if="rows.length > 0"
      label="Queue"
      :columns="columns"
      :rows="rows"
      @pick="show({ kind: 'run', id: $event.id })"
    >
      <template #run="{ row }">
        <span class="row unbroken"><RunStatus :status="row.status" icon-only />{{ row.name }}</span>
      </template>
      <template #cancel="{ row }">
        <!-- Keyed, so that a click never lands on the run that has just moved up into this row. -->
        <button
          :key="row.id"
          type="button"
          class="plain row muted"
          :aria-label="`Cancel ${row.name}`"
          title="Cancel this run"
          @click.stop="runs.cancel([row.id])"
          @keydown.enter.stop
        >
          <X :size="15" />
        </button>
      </template>
    </PagedTable>
    <EmptyState v-else :icon="ListOrdered" title="Nothing is waiting">
      Start a run or a sweep from a dataset’s page. You can go on working while they take their turns.
    </EmptyState>
  </PageFrame>
</template>
