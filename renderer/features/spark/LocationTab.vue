<script setup lang="ts">
import { computed } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import FactList, { type Fact } from '../../components/FactList.vue';
import { columnTitles, separatorTitles } from './describe.ts';

const GUESSED = 'Automatic';

const { dataset } = defineProps<{ dataset: DatasetRecord }>();

const facts = computed((): Fact[] => {
  const { url, format, header, separator, ...rest } = dataset.location!;
  const columns: Record<string, string | number | null | undefined> = rest;
  const ofText: Fact[] = [
    ['Header', header === undefined ? GUESSED : header ? 'Yes' : 'No'],
    ['Separator', separator === undefined ? GUESSED : (separatorTitles[separator] ?? separator)],
  ];
  const ofGraph: Fact[] = [['Edges', dataset.directed === false ? 'Undirected' : 'Directed']];
  return [
    ['Address', url],
    ['Format', format === 'csv' ? 'CSV' : 'Parquet'],
    ...(format === 'csv' ? ofText : []),
    ...Object.entries(columnTitles[dataset.kind]).map(([key, title]): Fact => [
      title,
      columns[key] === null ? 'None' : String(columns[key] ?? GUESSED),
    ]),
    ...(dataset.kind === 'graph' ? ofGraph : []),
  ];
});
</script>

<template>
  <FactList title="Where Spark reads it" :facts="facts" />
  <p class="muted">
    The rows stay on the cluster. Each run reads them afresh, and says how many it found and which columns it
    took.
  </p>
</template>
