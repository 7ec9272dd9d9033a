<script setup lang="ts">
// Each model's figure and its paired difference from the leader, whose interval is drawn against a line at 0.
import { computed } from 'vue';
import {
  describeTries,
  figureTitle,
  verdictFor,
} from '../../../electron/analyses/recommenders/best/report.ts';
import type { Standing } from '../../../electron/analyses/recommenders/best/results.ts';
import { formatRange, formatSigned } from '../../../electron/analyses/recommenders/evaluate/verdict.ts';
import { taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { formatDecimal, formatSeconds } from '../../../electron/common/format.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import IntervalBar from '../../components/IntervalBar.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';

const { run, rows, reference } = defineProps<{
  label: string;
  /** What the differences are from, as in "the leader". */
  reference: string;
  run: RunRecord;
  rows: Standing[];
}>();

const task = taskOf(run)!;
const columns: Column<Standing>[] = [
  { title: 'Model', slot: 'model', text: ({ name }) => name },
  {
    title: figureTitle(run, task),
    slot: 'figure',
    numeric: true,
    text: ({ figure }) => formatDecimal(figure.mean),
  },
  {
    title: `From ${reference}`,
    slot: 'difference',
    numeric: true,
    text: ({ difference }) => formatSigned(difference.mean),
  },
  { title: 'Is it real?', slot: 'verdict', text: (row) => verdictFor(row, task, reference) },
  { title: 'To train', slot: 'cost', numeric: true, text: ({ seconds }) => formatSeconds(seconds) },
];

const differences = computed(() => rows.map(({ difference }) => difference));
</script>

<template>
  <PagedTable class="board" :label="label" :columns="columns" :rows="rows">
    <template #model="{ row }">
      <div :class="{ leader: row.isLeader }">{{ row.name }}</div>
      <div v-if="row.detail" class="small muted detail" :title="row.detail">{{ row.detail }}</div>
    </template>
    <template #figure="{ row, column }">
      <div :class="{ leader: row.isLeader }">{{ column.text(row) }}</div>
      <div class="small muted">{{ formatRange(row.figure) }}</div>
    </template>
    <template #difference="{ row, column }">
      <div>{{ row.isLeader ? '–' : column.text(row) }}</div>
      <div v-if="!row.isLeader" class="small muted">{{ formatRange(row.difference, formatSigned) }}</div>
    </template>
    <template #verdict="{ row, column }">
      <div class="verdict" :class="{ leader: row.isLeader }">{{ column.text(row) }}</div>
      <IntervalBar :interval="row.difference" :among="differences" marks-zero />
    </template>
    <template #cost="{ row, column }">
      <div>{{ column.text(row) }}</div>
      <div class="small muted tries">{{ describeTries(row) }}</div>
    </template>
  </PagedTable>
</template>

<style scoped>
.leader {
  font-weight: 600;
}

.verdict {
  white-space: nowrap;
}

.board :deep(tr:has(.leader)) {
  background: color-mix(in srgb, var(--accent) 8%, transparent);
}

.detail {
  display: -webkit-box;
  overflow: hidden;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
}

@media (width < 1100px) {
  .board :deep(svg) {
    width: 100px;
  }

  .tries {
    white-space: normal;
  }
}
</style>
