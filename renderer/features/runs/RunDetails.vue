<script setup lang="ts">
import { computed } from 'vue';
import { formatBytes, formatSeconds } from '../../../electron/common/format.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import FactList, { type Fact } from '../../components/FactList.vue';
import { shownParameters, formatMoment } from '../../describe-run.ts';
import { backendTitles } from '../../stores/runs.ts';

const { run } = defineProps<{ run: RunRecord }>();

const parameters = computed(() => shownParameters(run).map(({ title, text }): Fact => [title, text]));
const execution = computed(() => {
  const { requested, backend, seconds } = run;
  const facts: Fact[] = [
    ['Started', formatMoment(run.createdAt)],
    ['Backend asked for', backendTitles[requested.backend]],
  ];
  if (backend) facts.push(['Backend used', `${backendTitles[backend.name]}: ${backend.device}`]);
  if (backend?.leftToCpu) facts.push(['Left to the CPU', backend.leftToCpu.join('; ')]);
  for (const { name, reason } of backend?.passedOver ?? [])
    facts.push([`Why not ${backendTitles[name]}`, reason]);
  if (seconds)
    facts.push(['Loading', formatSeconds(seconds.load)], ['Computing', formatSeconds(seconds.compute)]);
  if (requested.memoryLimit) facts.push(['Memory limit', formatBytes(requested.memoryLimit)]);
  if (backend?.peakBytes)
    facts.push([
      backend.name === 'cpu' ? 'Working memory' : 'GPU memory',
      backend.peakBytes.map(formatBytes).join(' + '),
    ]);
  if (backend?.estimate?.outOfCore) facts.push(['Data', 'Read from host memory as it was needed']);
  return facts;
});
</script>

<template>
  <div class="columns">
    <FactList v-if="parameters.length > 0" title="Parameters" :facts="parameters" />
    <FactList title="Execution" :facts="execution" />
  </div>
</template>
