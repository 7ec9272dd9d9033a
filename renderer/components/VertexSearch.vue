<script setup lang="ts" generic="Chosen extends string | string[]">
import { computed, ref } from 'vue';
import { api } from '../rpc.ts';
import SelectBox from './controls/SelectBox.vue';
import { useQuery } from './use-query.ts';

const {
  datasetId,
  multiple,
  placeholder = 'Search id or name',
} = defineProps<{ datasetId: string; label: string; multiple?: boolean; placeholder?: string }>();
/** The id of the vertex, or with `multiple` a list of them that is never empty. */
const chosen = defineModel<Chosen | undefined>();

const MOST_OFFERED = 30;

/** With nothing typed, it offers those with the most neighbours. */
async function find(search: string): Promise<{ id: string; name: string }[]> {
  if (search !== '') return api.mining.findVertices({ datasetId, text: search, limit: MOST_OFFERED });
  const query = { columns: [], sort: { column: 'degree', direction: 'descending' as const } };
  return (await api.vertices.page({ datasetId, query, start: 0, count: MOST_OFFERED })).rows;
}

/** Null until the list is first opened, since a search reads every id. */
const text = ref<string | null>(null);
const { answer, failure, loading } = useQuery(
  () => text.value,
  async (wanted) => (wanted === null ? [] : find(wanted)),
);
const options = computed(() =>
  (answer.value ?? []).map(({ id, name }) => ({ value: id, label: name === id ? id : `${name} (${id})` })),
);

function choose(value: Chosen | null): void {
  chosen.value = value === null || (multiple && value.length === 0) ? undefined : value;
}
</script>

<template>
  <SelectBox
    :value="chosen ?? null"
    :options="options"
    :loading="loading && text !== null"
    :label="label"
    :size="multiple ? 'medium' : 'small'"
    :placeholder="placeholder"
    :multiple="multiple"
    filterable
    remote
    clearable
    @search="text = $event"
    @update:show="$event && (text = '')"
    @update:value="choose"
  >
    <template #empty>
      <span class="muted">{{
        failure?.message ?? (loading ? 'Searching…' : 'No vertex has such an id or name.')
      }}</span>
    </template>
  </SelectBox>
</template>
