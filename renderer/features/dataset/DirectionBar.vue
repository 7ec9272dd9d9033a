<script setup lang="ts">
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import type { GraphRecord } from '../../../electron/common/dataset.ts';
import { describeDirection } from '../../../electron/common/graphs/direction.ts';
import { notify } from '../../notices.ts';
import { isUnderWay, once } from '../../once.ts';
import { api } from '../../rpc.ts';
import { useNavigation } from '../../stores/navigation.ts';

const { graph } = defineProps<{ graph: GraphRecord }>();
const { show } = useNavigation();

const others = computed(() => [true, false].filter((directed) => directed !== graph.directed));
const work = `turn ${graph.id}`;

async function change(directed: boolean): Promise<void> {
  const { id: datasetId, name } = graph;
  const made = await api.dataset.setDirection({ datasetId, directed });
  show({ kind: 'dataset', id: made.id });
  if (made.name !== name) notify(`Made ${made.name}. The earlier runs stay with ${name}.`);
}
</script>

<template>
  <section class="card slim row" aria-label="Direction">
    <h2>Direction</h2>
    <p class="grow">{{ describeDirection(graph) }}.</p>
    <NButton
      v-for="directed in others"
      :key="String(directed)"
      size="small"
      :disabled="isUnderWay(work)"
      @click="once(work, () => change(directed))"
    >
      Read as {{ directed ? 'directed' : 'undirected' }}
    </NButton>
  </section>
</template>

<style scoped>
h2 {
  margin-right: 12px;
}
</style>
