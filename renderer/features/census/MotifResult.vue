<script setup lang="ts">
import { motifCensus } from '../../../electron/analyses/mining/motifs/motif.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { once } from '../../once.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import { useRuns } from '../../stores/runs.ts';
import CensusView from './CensusView.vue';
import DirectionAdvice from './DirectionAdvice.vue';

const { run } = defineProps<{ run: RunRecord }>();
const project = useProject();

async function countTriads(): Promise<void> {
  const { randomGraphs, seed } = run.parameters;
  const [id] = await useRuns().start(run.datasetId, 'triads', [{ randomGraphs, seed }]);
  useNavigation().show({ kind: 'run', id: id! });
}
</script>

<template>
  <DirectionAdvice
    :dataset="project.dataset(run.datasetId)!"
    :analysis="run.analysis"
    @update:analysis="once('count triads', countTriads)"
  />
  <CensusView :run="run" :census="motifCensus(run)" />
</template>
