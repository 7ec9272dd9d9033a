<script setup lang="ts">
// The leaderboard while a search goes on, and the winner above it once it has ended.
import { Trophy } from '@lucide/vue';
import { NAlert, NButton } from 'naive-ui';
import { computed } from 'vue';
import {
  cutShortWarning,
  describeSearch,
  describeWinner,
  describeWorth,
  fewValidatedWarning,
} from '../../../electron/analyses/recommenders/best/report.ts';
import { leaderboardOf } from '../../../electron/analyses/recommenders/best/results.ts';
import { canGoOn, goingOn } from '../../../electron/analyses/recommenders/best/suggestion.ts';
import { taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { capitalised } from '../../../electron/common/format.ts';
import { isActive, type RunRecord } from '../../../electron/common/run.ts';
import EmptyState from '../../components/EmptyState.vue';
import { once } from '../../once.ts';
import { useNavigation } from '../../stores/navigation.ts';
import { useProject } from '../../stores/project.ts';
import { useRuns } from '../../stores/runs.ts';
import RecommenderResult from '../recommenders/RecommenderResult.vue';
import LeaderBoard from './LeaderBoard.vue';
import OtherRuns from './OtherRuns.vue';

const { run } = defineProps<{ run: RunRecord }>();
const { show } = useNavigation();
const project = useProject();

const rows = computed(() => leaderboardOf(run));
const cutShort = computed(() => cutShortWarning(run));
const doubt = computed(() => fewValidatedWarning(run));

async function goOn(): Promise<void> {
  const { datasetId, analysis, parameters } = goingOn(run);
  const [id] = await useRuns().start(datasetId, analysis, [parameters]);
  show({ kind: 'run', id: id! });
}
</script>

<template>
  <NAlert v-if="cutShort" type="info">
    <div class="row">
      <p class="grow">{{ cutShort }}</p>
      <NButton v-if="canGoOn(run, project.runs)" size="small" @click="once('go on', goOn)"
        >Go on searching</NButton
      >
    </div>
  </NAlert>
  <NAlert v-if="doubt" type="warning">{{ doubt }}</NAlert>
  <section v-if="run.result" class="card row wrap winner" aria-label="Winner">
    <Trophy :size="18" class="muted" />
    <div class="grow">
      <h2>{{ capitalised(describeWinner(run)) }}</h2>
      <p class="muted">{{ describeWorth(run, taskOf(run)!) }}</p>
    </div>
    <NButton size="small" @click="show({ kind: 'run', id: run.id, tab: 'recommendations' })"
      >Look up a user</NButton
    >
    <NButton size="small" type="primary" @click="show({ kind: 'run', id: run.id, tab: 'batch' })">
      Export every user’s list
    </NButton>
  </section>
  <section v-if="rows.length > 0" class="stack tight">
    <h2>Leaderboard <span class="muted small aside">on the validation rows, with 95% intervals</span></h2>
    <LeaderBoard label="Leaderboard" reference="the leader" :run="run" :rows="rows" />
    <p v-if="run.result" class="muted small">{{ describeSearch(run) }}</p>
  </section>
  <EmptyState v-else-if="isActive(run)" :icon="Trophy" title="No figures yet">
    The cheapest models come first, and each joins the leaderboard as soon as it is trained.
  </EmptyState>
  <EmptyState v-else-if="!run.result" :icon="Trophy" title="No leaderboard">
    The run stopped before any model was trained.
  </EmptyState>
  <template v-if="run.result">
    <h2 v-if="run.result.testRows">On the test rows</h2>
    <RecommenderResult :run="run" />
    <OtherRuns v-if="run.result.testRows" :run="run" />
  </template>
</template>

<style scoped>
.winner.card {
  gap: 12px;
}

.winner .grow {
  flex-basis: 300px;
}

.aside {
  margin-left: 6px;
  font-weight: 400;
}
</style>
