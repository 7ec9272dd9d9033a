<script setup lang="ts">
import { Rows3 } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { formatCount } from '../../../electron/common/format.ts';
import type { GraphSample } from '../../../electron/common/graphs/graph-sample.ts';
import { type VertexColumnInfo } from '../../../electron/common/graphs/vertex-columns.ts';
import IconButton from '../../components/controls/IconButton.vue';
import VertexCard from '../../components/graph/VertexCard.vue';
import { expand, hide, startFrom, explorerOf } from './store.ts';

const MOST_LISTED = 200;

const { datasetId, sample, position, columns } = defineProps<{
  datasetId: string;
  sample: GraphSample;
  position: number;
  columns: VertexColumnInfo[];
}>();
defineEmits<{ selectEdge: [ends: number[]] }>();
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
</script>

<template>
  <VertexCard :dataset-id="datasetId" :vertex="vertex" :columns="columns">
    <template #actions>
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
    </template>
    <h3>{{ formatCount(neighbours.length) }} of {{ formatCount(vertex.degree) }} neighbours shown</h3>
    <ul aria-label="Neighbours">
      <li v-for="{ code, id, name, types } in neighbours.slice(0, MOST_LISTED)" :key="id" class="row">
        <button class="plain row grow" :title="name" @click="state.selected = id">
          <span class="grow ellipsis">{{ name }}</span>
          <span class="muted ellipsis">{{ types }}</span>
        </button>
        <IconButton
          :icon="Rows3"
          size="tiny"
          :label="`Rows of the edge to ${name}`"
          @click="$emit('selectEdge', [vertex.code, code])"
        />
      </li>
      <li v-if="neighbours.length > MOST_LISTED" class="muted">
        and {{ formatCount(neighbours.length - MOST_LISTED) }} more
      </li>
    </ul>
  </VertexCard>
</template>

<style scoped>
ul {
  margin-top: -4px;
}

li button:hover {
  color: var(--accent);
}
</style>
