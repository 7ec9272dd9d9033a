<script setup lang="ts">
// A vertex's name and values, with buttons in `actions` and anything more in the default slot.
import { computed } from 'vue';
import { formatCell } from '../../../electron/common/conditions/columns.ts';
import type { GraphVertex, VertexColumnInfo } from '../../../electron/common/graphs/vertex-columns.ts';
import { api } from '../../rpc.ts';
import { useQuery } from '../use-query.ts';

const MOST_VALUES = 30;

const { datasetId, vertex, columns } = defineProps<{
  datasetId: string;
  vertex: GraphVertex;
  columns: VertexColumnInfo[];
}>();

const { answer: facts } = useQuery(
  () => ({
    code: vertex.code,
    wanted: columns
      .filter(({ axis, minor, source }) => !axis && !(minor && source.type === 'degree'))
      .slice(0, MOST_VALUES),
  }),
  async ({ code, wanted }, signal) => {
    const found = [];
    for (const column of wanted) {
      signal.throwIfAborted();
      const [value = null] = await api.explorer.values({ datasetId, key: column.key, codes: [code] });
      if (value !== null) found.push({ ...column, text: formatCell(value, column) });
    }
    return { code, found };
  },
);
const shownFacts = computed(() =>
  facts.value?.code === vertex.code
    ? facts.value.found.filter(({ text, type }) => type !== 'text' || text !== vertex.name)
    : [],
);
</script>

<template>
  <section class="card stack tight breakable details" aria-label="Vertex">
    <h2>{{ vertex.name }}</h2>
    <div class="row wrap"><slot name="actions" /></div>
    <dl v-if="shownFacts.length > 0 || vertex.id !== vertex.name">
      <template v-if="vertex.id !== vertex.name">
        <dt class="muted">Id</dt>
        <dd>{{ vertex.id }}</dd>
      </template>
      <template v-for="{ key, title, fullTitle, text } in shownFacts" :key="key">
        <dt class="muted" :title="fullTitle">{{ title }}</dt>
        <dd>{{ text }}</dd>
      </template>
    </dl>
    <slot />
  </section>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: fit-content(62%) 1fr;
  gap: 2px 12px;
}
</style>
