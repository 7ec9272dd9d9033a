<script setup lang="ts">
// A form's field for vertices: a search, and under it those that were chosen.
import { NTag } from 'naive-ui';
import { shallowReactive } from 'vue';
import type { GraphVertex } from '../../electron/common/graphs/vertex-columns.ts';
import { useKept } from '../stores/kept.ts';
import VertexSearch from './VertexSearch.vue';

const { datasetId, single } = defineProps<{
  datasetId: string;
  label: string;
  placeholder: string;
  size?: 'small';
  /** A new choice replaces the last. */
  single?: boolean;
}>();
/** Never empty. */
const ids = defineModel<string[] | undefined>();

const names = useKept().keep(`vertex names/${datasetId}`, () => shallowReactive(new Map<string, string>()));

function add({ id, name }: GraphVertex): void {
  if (name !== id) names.set(id, `${name} (${id})`);
  ids.value = single ? [id] : [...new Set(ids.value).add(id)];
}

function remove(id: string): void {
  const others = ids.value!.filter((other) => other !== id);
  ids.value = others.length > 0 ? others : undefined;
}
</script>

<template>
  <div class="stack tight">
    <VertexSearch
      :dataset-id="datasetId"
      :label="label"
      :placeholder="placeholder"
      :size="size"
      @pick="add"
    />
    <div v-if="ids" class="row tags">
      <NTag v-for="id in ids" :key="id" size="small" closable @close="remove(id)">{{
        names.get(id) ?? id
      }}</NTag>
    </div>
  </div>
</template>
