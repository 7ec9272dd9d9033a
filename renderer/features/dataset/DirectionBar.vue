<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed, ref } from 'vue';
import type { GraphRecord } from '../../../electron/common/dataset.ts';
import { describeDirection } from '../../../electron/common/graphs/direction.ts';
import { notify } from '../../notices.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';

const { graph } = defineProps<{ graph: GraphRecord }>();
const { show } = useNavigation();

const others = computed(() => [true, false].filter((directed) => directed !== graph.directed));
const isChanging = ref(false);

async function change(directed: boolean): Promise<void> {
  const { id: datasetId, name } = graph;
  isChanging.value = true;
  try {
    const made = await api.dataset.setDirection({ datasetId, directed });
    show({ kind: 'dataset', id: made.id });
    if (made.name !== name) notify(`Made ${made.name}. The earlier runs stay with ${name}.`);
  } finally {
    isChanging.value = false;
  }
}
</script>

<template>
  <section class="card row" aria-label="Direction">
    <h2>Direction</h2>
    <p class="grow">{{ describeDirection(graph) }}.</p>
    <NButton
      v-for="directed in others"
      :key="String(directed)"
      size="small"
      :disabled="isChanging"
      @click="change(directed)"
    >
      Read as {{ directed ? 'directed' : 'undirected' }}
    </NButton>
  </section>
</template>

<style scoped>
section.card {
  padding-block: 10px;
}

h2 {
  margin-right: 12px;
}
</style>
