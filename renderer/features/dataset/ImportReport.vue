<script setup lang="ts">
import { NAlert, NCheckbox } from 'naive-ui';
import { computed, ref } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { capitalised, formatCount } from '../../../electron/common/format.ts';
import {
  describeLines,
  isRoutine,
  LISTED_LINES,
  type Finding,
} from '../../../electron/common/import/report.ts';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import StatTiles from '../../components/StatTiles.vue';
import { rowsWith } from './describe.ts';

const FEW_LINES = 10;

const { dataset } = defineProps<{ dataset: DatasetRecord }>();
const outcomes = { skipped: 'Skipped', merged: 'Merged', kept: 'Kept' };

const showsAllLines = ref(false);
const report = computed(() => dataset.report!);
const notes = computed(() => [report.value.reading ?? [], report.value.notes].flat());
const findings = computed(() =>
  report.value.findings.toSorted((a, b) => Number(isRoutine(a)) - Number(isRoutine(b))),
);
const stats = computed(() => [
  {
    label: 'In use',
    value: formatCount(dataset.kind === 'graph' ? dataset.summary.edges : dataset.summary.ratings),
  },
  { label: 'Skipped', value: formatCount(rowsWith('skipped', dataset)) },
  { label: 'Merged', value: formatCount(rowsWith('merged', dataset)) },
  { label: 'Kept with a remark', value: formatCount(rowsWith('kept', dataset)) },
]);
const columns = computed((): Column<Finding>[] => {
  const hasSideTables = findings.value.some(
    ({ file }) => dataset.origin?.type === 'file' && file !== dataset.origin.file,
  );
  return [
    ...(hasSideTables ? [{ title: 'File', text: ({ file }: Finding) => file }] : []),
    { title: 'Rows', numeric: true, text: ({ count }) => formatCount(count) },
    { title: 'Outcome', text: ({ outcome }) => outcomes[outcome] },
    { title: 'Reason', text: ({ message }) => capitalised(message) },
    ...(findings.value.some(({ example }) => example)
      ? [{ title: 'First case', text: ({ example }: Finding) => example ?? '' }]
      : []),
    {
      title: 'Lines',
      text: (finding) => describeLines(finding, showsAllLines.value ? undefined : FEW_LINES),
    },
  ];
});
</script>

<template>
  <NAlert v-for="warning in report.warnings" :key="warning" type="warning">{{ warning }}</NAlert>
  <StatTiles :stats="stats" />
  <PagedTable
    class="findings"
    label="Findings"
    :columns="columns"
    :rows="findings"
    empty="Every row was imported as it stands."
  />
  <NCheckbox v-if="findings.some(({ count }) => count > FEW_LINES)" v-model:checked="showsAllLines"
    >List up to {{ LISTED_LINES }} lines for each reason</NCheckbox
  >
  <section v-if="notes.length > 0" class="card" aria-label="How it was read">
    <h2>How it was read</h2>
    <ul>
      <li v-for="note in notes" :key="note">{{ note }}</li>
    </ul>
  </section>
</template>

<style scoped>
.findings :deep(td) {
  vertical-align: top;
}

.findings :deep(td:last-child) {
  width: 38%;
}

ul {
  margin-top: 8px;
  padding-left: 18px;
  list-style: disc;
}
</style>
