<script setup lang="ts">
import { computed, ref } from 'vue';
import SelectBox from '../../components/controls/SelectBox.vue';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';

const { datasetId } = defineProps<{ datasetId: string; label: string }>();
/** The id of the vertex. */
const chosen = defineModel<string | undefined>();

/** Null until the list is first opened, since a search reads every id. */
const text = ref<string | null>(null);
const { answer, failure, loading } = useQuery(
  () => text.value,
  async (wanted) => (wanted === null ? [] : api.mining.findVertices({ datasetId, text: wanted, limit: 30 })),
);
const options = computed(() =>
  (answer.value ?? []).map(({ id, name }) => ({ value: id, label: name === id ? id : `${name} (${id})` })),
);
</script>

<template>
  <SelectBox
    :value="chosen ?? null"
    :options="options"
    :loading="loading"
    :label="label"
    size="small"
    placeholder="Search id or name"
    filterable
    remote
    clearable
    @search="text = $event"
    @update:show="$event && (text = '')"
    @update:value="chosen = $event ?? undefined"
  >
    <template #empty>
      <span class="muted">{{
        failure?.message ?? (loading ? 'Searching…' : 'No vertex has such an id or name.')
      }}</span>
    </template>
  </SelectBox>
</template>
