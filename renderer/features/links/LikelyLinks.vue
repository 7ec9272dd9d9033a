<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui';
import { computed, ref } from 'vue';
import { methodTitles } from '../../../electron/analyses/graph/links/methods.ts';
import type { Finished } from '../../../electron/analyses/graph/links/spec.ts';
import {
  describeReasons,
  NOTHING_TO_SUGGEST,
  type Suggestion,
} from '../../../electron/analyses/graph/links/suggestion.ts';
import { formatCount, formatScore } from '../../../electron/common/format.ts';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import { useQuery } from '../../components/use-query.ts';
import VertexSearch from '../../components/VertexSearch.vue';
import { api } from '../../rpc.ts';
import { showInExplorer } from '../explorer/store.ts';

const { run } = defineProps<{ run: Finished }>();
const { datasetId, parameters, result } = run;

const vertex = ref(result.vertex?.id);
const method = ref(parameters.method);
const { answer, failure, loading } = useQuery(
  () => ({ vertex: vertex.value, method: method.value }),
  async ({ vertex, method }, signal) => {
    if (vertex === undefined) return undefined;
    const isStored = vertex === result.vertex?.id && method === parameters.method;
    return isStored
      ? result
      : api.structure.linksOf({ datasetId, vertex, method, top: parameters.top }, { signal });
  },
);
const name = computed(() => answer.value?.vertex?.name ?? answer.value?.vertex?.id);
const scores = computed(() => answer.value?.scores ?? []);
const empty = computed(() => {
  if (loading.value) return 'Looking…';
  return name.value === undefined
    ? 'Search for a vertex to see who might connect to it, and why.'
    : `${name.value} ${NOTHING_TO_SUGGEST}`;
});

const columns: Column<Suggestion>[] = [
  { title: 'Vertex', text: ({ id, name }) => name ?? id },
  { title: 'Score', numeric: true, text: ({ score }) => formatScore(score) },
  { title: 'Shared neighbours', numeric: true, text: ({ shared }) => formatCount(shared) },
  { title: 'Through (the most telling first)', text: (one) => describeReasons(one, 2) },
];

function explore(): void {
  showInExplorer(datasetId, [
    vertex.value!,
    ...[...scores.value, ...scores.value.flatMap(({ through }) => through)].map(({ id }) => id),
  ]);
}
</script>

<template>
  <section class="stack tight" aria-label="Likely links">
    <h2 class="ellipsis">Who might connect to {{ name ?? 'a vertex' }}?</h2>
    <div class="row wrap">
      <div class="search">
        <VertexSearch
          :dataset-id="datasetId"
          label="Vertex"
          placeholder="Search id or name"
          size="small"
          @pick="vertex = $event.id"
        />
      </div>
      <SegmentedChoice v-model="method" label="Method" :choices="methodTitles" />
      <span class="grow" />
      <NButton size="small" :disabled="scores.length === 0" @click="explore">Explore</NButton>
    </div>
    <NAlert v-if="failure" type="error">{{ failure.message }}</NAlert>
    <PagedTable
      v-else
      label="Likely links"
      :columns="columns"
      :rows="scores"
      :page-size="10"
      :empty="empty"
      @pick="vertex = $event.id"
    />
  </section>
</template>

<style scoped>
.search {
  width: 260px;
}

:deep(td) {
  overflow-wrap: anywhere;
}

:deep(td:last-child) {
  width: 50%;
}
</style>
