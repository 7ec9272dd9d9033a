<script setup lang="ts">
// Offers a table of names to the dataset that has its ids, in place of importing it as data.
import { NAlert, NButton } from 'naive-ui';
import { computed } from 'vue';
import { useQuery } from '../../components/use-query.ts';
import { fileName } from '../../file-name.ts';
import { api } from '../../rpc.ts';
import { useProject } from '../../stores/project.ts';
import { useWaitingTables } from '../attributes/waiting-tables.ts';
import { useImport } from './store.ts';

const wizard = useImport();
const project = useProject();

const { answer } = useQuery(
  () => wizard.files[0]!,
  async (file) => {
    const datasetIds = wizard.likeliestDatasets();
    return { file, id: datasetIds.length > 0 ? await api.import.describes({ file, datasetIds }) : undefined };
  },
);
const dataset = computed(() =>
  answer.value?.file === wizard.files[0] ? project.dataset(answer.value?.id ?? '') : undefined,
);

function handOver(id: string): void {
  const waiting = useWaitingTables(id);
  waiting.value = [...waiting.value, wizard.files[0]!];
  wizard.next({ kind: 'dataset', id, tab: 'attributes' });
}
</script>

<template>
  <NAlert v-if="dataset" type="info">
    <div class="row">
      <p class="grow breakable">
        {{ fileName(wizard.files[0]!) }} looks like names and attributes for {{ dataset.name }}, since it has
        one row for each of its ids.
      </p>
      <NButton type="primary" size="small" @click="handOver(dataset.id)">Add it to that dataset</NButton>
    </div>
  </NAlert>
</template>
