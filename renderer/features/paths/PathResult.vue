<script setup lang="ts">
import { ArrowRight, Minus, Waypoints } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import { formatLength, type FinishedPath } from '../../../electron/analyses/graph/path/spec.ts';
import { formatQuantity } from '../../../electron/common/format.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { showInExplorer } from '../explorer/store.ts';
import SpecResult from '../runs/SpecResult.vue';

/** The table of paths has the rest. */
const MOST = { paths: 10, stops: 40 };

const { run } = defineProps<{ run: RunRecord }>();

const result = computed(() => (run as FinishedPath).result);
const chains = computed(() => {
  const stops = new Map(result.value.stops.map((stop) => [stop.id, stop]));
  return result.value.paths.slice(0, MOST.paths).map((path) => ({
    path,
    shown: path.slice(0, MOST.stops).map((id) => stops.get(id)!),
  }));
});
</script>

<template>
  <SpecResult :run="run">
    <section v-if="chains.length > 0" class="card stack tight" aria-label="Paths">
      <div class="row">
        <h2 class="grow">{{ chains.length > 1 ? 'Equally short paths' : 'The shortest path' }}</h2>
        <NButton
          size="small"
          type="primary"
          @click="showInExplorer(run.datasetId, result.paths.flat(), result.paths)"
        >
          <template #icon><Waypoints :size="15" /></template>
          Show in the explorer
        </NButton>
      </div>
      <ul class="stack tight scroller" tabindex="0">
        <li v-for="({ path, shown }, number) in chains" :key="number" class="row chain">
          <template v-for="(stop, at) in shown" :key="stop.id">
            <component :is="result.directed ? ArrowRight : Minus" v-if="at > 0" :size="14" class="muted" />
            <span
              class="stop ellipsis"
              :title="stop.name ?? stop.id"
              :class="{ end: at === 0 || at === path.length - 1 }"
            >
              {{ stop.name ?? stop.id }}
              <span v-if="run.parameters.weighted && at > 0" class="muted small"
                >at {{ formatLength(stop.distance!) }}</span
              >
            </span>
          </template>
          <span v-if="shown.length < path.length" class="muted unbroken">
            and {{ formatQuantity(path.length - shown.length, 'more vertex', 'more vertices') }}
          </span>
        </li>
      </ul>
    </section>
  </SpecResult>
</template>

<style scoped>
.chain {
  gap: 4px;
}

.stop {
  flex: none;
  max-width: 260px;
  padding: 2px 10px;
  border: 1px solid var(--border);
  border-radius: 12px;
}

.stop.end {
  flex: 0 1 auto;
  min-width: 72px;
  text-align: center;
  border-color: var(--accent);
  background: color-mix(in srgb, var(--accent) 12%, transparent);
}
</style>
