<script setup lang="ts">
import { NCheckbox } from 'naive-ui';
import type { RunRecord } from '../../../electron/common/run.ts';
import RunStatus from '../../components/RunStatus.vue';
import { useNavigation } from '../../stores/navigation.ts';
import type { Need } from './comparison.ts';
import { useGraphComparison } from './store.ts';

const store = useGraphComparison();
const { show } = useNavigation();

/** The run that says most about how a graph stands. Undefined while one has yet to be started. */
function telling(needs: Need[]): RunRecord | undefined {
  const first = (wanted: RunRecord['status']): Need | undefined =>
    needs.find(({ run }) => run?.status === wanted);
  return (first('running') ?? first('queued') ?? needs.find(({ run }) => run?.status !== 'done') ?? needs[0])
    ?.run;
}
</script>

<template>
  <ul class="row wrap" aria-label="Graphs">
    <li v-for="{ graph, included, needs } in store.rows" :key="graph.id" class="row">
      <NCheckbox :checked="included" @update:checked="store.include(graph.id, $event)">
        <span class="ellipsis name" :title="graph.name">{{ graph.name }}</span>
      </NCheckbox>
      <template v-for="run in included ? [telling(needs)] : []" :key="run?.id">
        <button
          v-if="run"
          type="button"
          class="plain state"
          :title="run.failure?.message ?? `Open ${run.name}`"
          @click="show({ kind: 'run', id: run.id })"
        >
          <RunStatus :status="run.status" />
        </button>
        <span v-else class="muted state">Not counted</span>
      </template>
    </li>
  </ul>
</template>

<style scoped>
li.row {
  gap: 0;
  padding: 2px 8px;
  border: 1px solid var(--border);
  border-radius: 5px;
}

.name {
  display: block;
  max-width: 24ch;
}

.state,
.state.plain {
  display: flex;
  color: var(--muted);
  font-size: 12px;
}
</style>
