<script setup lang="ts">
import { SearchX } from '@lucide/vue';
import { computed, ref } from 'vue';
import { explainFlow, flowKinds } from '../../../electron/analyses/mining/flows/kinds.ts';
import {
  amountsOf,
  nameOfGroup,
  type Finished,
  type FlowGroup,
} from '../../../electron/analyses/mining/flows/spec.ts';
import { figuresOf, shownTables } from '../../../electron/analyses/results.ts';
import { capitalised, formatCount } from '../../../electron/common/format.ts';
import EmptyState from '../../components/EmptyState.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import StatTiles from '../../components/StatTiles.vue';
import EvidenceCard from '../matches/EvidenceCard.vue';

const { run } = defineProps<{ run: Finished }>();

const words = computed(() => flowKinds[run.parameters.kind]);
const meaning = computed(() => explainFlow(run.parameters, run.result.plainTimes));
const showAmount = computed(() => amountsOf(run.result.groups));
const chosen = ref(0);
const rows = computed(() => run.result.groups.map((group, at) => ({ ...group, rank: at + 1 })));
const columns = computed((): Column<FlowGroup & { rank: number }>[] => [
  { title: 'No.', text: ({ rank }) => formatCount(rank) },
  { title: words.value.centre, slot: 'words', text: (group) => nameOfGroup(run.parameters.kind, group) },
  // A ring's name shows its size, and needs the room.
  ...(run.parameters.kind === 'cycle'
    ? []
    : [{ title: words.value.members, numeric: true, text: ({ size }: FlowGroup) => formatCount(size) }]),
  run.result.groups[0]?.amount === undefined
    ? { title: 'Rows', numeric: true, text: (group) => formatCount(group.rows) }
    : { title: 'Amount', numeric: true, text: ({ amount }) => showAmount.value(amount!) },
]);
</script>

<template>
  <EmptyState v-if="run.result.total === 0" :icon="SearchX" :title="`No ${words.noun}s`">
    {{ meaning }} A longer window or fewer conditions would ask for less.
  </EmptyState>
  <div v-else class="columns pair">
    <div class="stack tight groups">
      <StatTiles :stats="figuresOf(run)" />
      <PagedTable
        label="Groups"
        :columns="columns"
        :rows="rows"
        :page-size="12"
        :selected="chosen"
        @pick="(_, at) => (chosen = at)"
      >
        <template #words="{ row, column }">
          <div class="words">{{ column.text(row) }}</div>
        </template>
      </PagedTable>
      <p class="muted small">{{ meaning }} {{ shownTables(run)[0]?.note }}</p>
    </div>
    <EvidenceCard
      :title="`${capitalised(words.noun)} ${formatCount(chosen + 1)}`"
      :dataset-id="run.datasetId"
      :subject="{ runId: run.id, rank: chosen + 1 }"
    />
  </div>
</template>

<style scoped>
.pair {
  --shares: minmax(0, 5fr) minmax(0, 6fr);
}

.groups :deep(:is(th, td)) {
  padding-inline: 10px;
}

.groups :deep(td:has(.words)) {
  width: 100%;
}

.groups :deep(td) {
  white-space: nowrap;
}

.words {
  white-space: normal;
  overflow-wrap: anywhere;
}
</style>
