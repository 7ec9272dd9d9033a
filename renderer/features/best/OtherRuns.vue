<script setup lang="ts">
// The project's other runs on the same test rows, lists made elsewhere among them, each set against this one.
import { computed } from 'vue';
import { testBoard } from '../../../electron/analyses/recommenders/best/test-board.ts';
import { isActive, type RunRecord } from '../../../electron/common/run.ts';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import { useProject } from '../../stores/project.ts';
import LeaderBoard from './LeaderBoard.vue';

const { run } = defineProps<{ run: RunRecord }>();
const project = useProject();

const { answer } = useQuery(
  () => [run.id, project.runs.filter((other) => !isActive(other)).length] as const,
  ([runId]) => api.compare.against({ runId }),
);
const rows = computed(() => testBoard(run, answer.value ?? [], project.runs));
</script>

<template>
  <section v-if="rows.length > 0" class="stack tight">
    <h2>Beside other runs on the same test rows</h2>
    <LeaderBoard label="Other runs" reference="this run" :run="run" :rows="rows" />
  </section>
</template>
