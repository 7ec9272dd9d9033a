<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { formatCount } from '../../../electron/common/format.ts';
import type { GraphSample } from '../../../electron/common/graphs/graph-sample.ts';
import { formatCell } from '../../../electron/common/conditions/columns.ts';
import { type VertexColumnInfo } from '../../../electron/common/graphs/vertex-columns.ts';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import { expand, hide, startFrom, explorerOf } from './store.ts';

const MOST_VALUES = 30;
const MOST_LISTED = 200;

const { datasetId, sample, position, columns } = defineProps<{
  datasetId: string;
  sample: GraphSample;
  position: number;
  columns: VertexColumnInfo[];
}>();
const state = explorerOf(datasetId);
const vertex = computed(() => sample.vertices[position]!);

const neighbours = computed(() => {
  const own = sample.edges.filter(({ source, target }) => source === position || target === position);
  const byOtherEnd = Map.groupBy(own, ({ source, target }) => source + target - position);
  return Array.from(byOtherEnd, ([at, edges]) => ({
    ...sample.vertices[at]!,
    types: edges.flatMap(({ type }) => sample.types[type] ?? []).join(', '),
  })).sort((a, b) => b.degree - a.degree);
});

const { answer: facts } = useQuery(
  () => ({
    code: vertex.value.code,
    wanted: columns.filter(({ source }) => source.type !== 'degree').slice(0, MOST_VALUES),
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
  facts.value?.code === vertex.value.code
    ? facts.value.found.filter(({ text }) => text !== vertex.value.name)
    : [],
);
</script>

<template>
  <section class="card stack tight breakable details" aria-label="Vertex">
    <h2>{{ vertex.name }}</h2>
    <div class="row">
      <NButton
        size="small"
        secondary
        data-repeats
        type="primary"
        :disabled="neighbours.length >= vertex.degree && !vertex.sampled"
        @click="expand(state, vertex.id)"
      >
        Expand
      </NButton>
      <NButton size="small" @click="startFrom(state, [vertex.id])">Start here</NButton>
      <NButton size="small" @click="hide(state, vertex.id)">Hide</NButton>
    </div>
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
    <h3>{{ formatCount(neighbours.length) }} of {{ formatCount(vertex.degree) }} neighbours shown</h3>
    <ul aria-label="Neighbours">
      <li v-for="{ id, name, types } in neighbours.slice(0, MOST_LISTED)" :key="id">
        <button class="plain row" :title="name" @click="state.selected = id">
          <span class="grow ellipsis">{{ name }}</span>
          <span class="muted ellipsis">{{ types }}</span>
        </button>
      </li>
      <li v-if="neighbours.length > MOST_LISTED" class="muted">
        and {{ formatCount(neighbours.length - MOST_LISTED) }} more
      </li>
    </ul>
  </section>
</template>

<style scoped>
.details {
  flex: 1;
  min-height: 0;
  padding: 12px;
  overflow-y: auto;
}

dl {
  display: grid;
  grid-template-columns: fit-content(62%) 1fr;
  gap: 2px 12px;
}

ul {
  margin-top: -4px;
}

li button {
  width: 100%;
}

li button:hover {
  color: var(--accent);
}
</style>
