<script setup lang="ts">
import { computed, ref } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import SelectBox from '../../components/controls/SelectBox.vue';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';

const { dataset } = defineProps<{
  dataset: DatasetRecord;
  parameters: Record<string, unknown>;
  problem?: string;
}>();
const ids = defineModel<string[] | undefined>();

/** Null until the list is first opened. With nothing typed, it offers the best-joined vertices. */
const text = ref<string | null>(null);
const { answer, failure, loading } = useQuery(
  () => text.value,
  async (search) => {
    if (search === null) return undefined;
    const query = { columns: [], search, sort: { column: 'degree', direction: 'descending' as const } };
    return api.vertices.page({ datasetId: dataset.id, query, start: 0, count: 30 });
  },
);
const options = computed(() =>
  (answer.value?.rows ?? []).map(({ id, name }) => ({
    value: id,
    label: name === id ? id : `${name} (${id})`,
  })),
);

function choose(chosen: string[]): void {
  ids.value = chosen.length > 0 ? [...chosen] : undefined;
}
</script>

<template>
  <SelectBox
    :value="ids ?? []"
    :options="options"
    :loading="loading"
    label="Personalise from"
    placeholder="Every vertex. Search ids or names to choose some"
    multiple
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
