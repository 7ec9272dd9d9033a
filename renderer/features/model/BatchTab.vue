<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui';
import { computed } from 'vue';
import { formatCount, formatQuantity } from '../../../electron/common/format.ts';
import { FEW_RATINGS, type ScoredPair } from '../../../electron/analyses/recommenders/questions/answers.ts';
import { planRefit } from '../../../electron/analyses/recommenders/refit.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { RATINGS_STAY_AWAY } from '../../../electron/common/spark/location.ts';
import type { WrittenTable } from '../../../electron/common/table.ts';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import TaskProgress from '../../components/TaskProgress.vue';
import { useJob } from '../../components/use-job.ts';
import { notify } from '../../notices.ts';
import { api } from '../../rpc.ts';
import { useProject } from '../../stores/project.ts';
import { isImplicit } from './describe.ts';
import ListControls from './ListControls.vue';
import { useModels } from './store.ts';
import { useScoreColumns } from './use-score-columns.ts';

const { run } = defineProps<{ run: RunRecord }>();
const models = useModels();
const project = useProject();
const asked = models.askedOf(run);

const refit = computed(() => planRefit(run, project));
const users = computed(() => {
  const dataset = project.dataset(run.datasetId);
  if (dataset?.location) return Number(run.result!.users);
  return dataset?.kind === 'ratings' ? dataset.summary.users : 0;
});
const pairs = computed(() => (asked.pairs?.runId === run.id ? asked.pairs : undefined));
const writing = useJob();
const scoring = useJob();

const coldWords = { user: 'New user', item: 'New item', both: 'New user and item' };
const scores = useScoreColumns(run, () => pairs.value?.pairs ?? []);
const columns = computed((): Column<ScoredPair>[] => [
  { title: 'User', text: ({ userName }) => userName },
  { title: 'Item', text: ({ itemName }) => itemName },
  { title: 'Cold', text: ({ cold }) => (cold ? coldWords[cold] : '') },
  ...scores.value.columns,
]);

function announce(written?: WrittenTable | null): void {
  if (written) notify(`Exported ${formatQuantity(written.rows, 'row')} to ${written.file}`, written.notices);
}

async function exportLists(): Promise<void> {
  announce(await writing.start((options) => api.model.exportTopLists(models.listRequest(run), options)));
}

async function scorePairs(): Promise<void> {
  const scored = await scoring.start(() => api.model.scorePairs({ runId: run.id }));
  if (scored) asked.pairs = { ...scored, runId: run.id };
}

async function exportPairs(): Promise<void> {
  const { source, rows } = pairs.value!;
  const written = await api.model.exportPairs({ runId: run.id, source, rows });
  // The file of pairs was read again, and may have changed.
  if (written) asked.pairs = { ...written, runId: run.id };
  announce(written);
}
</script>

<template>
  <section class="card row job" aria-label="Refit">
    <div class="grow">
      <h2>Refit on all the data</h2>
      <p class="muted">
        {{
          refit.addedRows > 0 ? refit.description : `${run.name} has already trained on its whole dataset.`
        }}
        <template v-if="refit.addedRows === 0 && run.parameters.testDataset">
          The rows of its test dataset are not included: to train on those too, import both as one table.
        </template>
      </p>
    </div>
    <NButton :disabled="refit.addedRows === 0" @click="models.refit(run)">Refit</NButton>
  </section>

  <section class="card stack" aria-label="Every user’s recommendations">
    <div class="row job">
      <div class="grow">
        <h2>Every user’s recommendations</h2>
        <p class="muted">Writes a list for each of {{ formatQuantity(users, 'user') }} to CSV or Parquet.</p>
        <p v-if="refit.addedRows > 0" class="muted">For lists that you will act on, refit first.</p>
        <p v-if="project.dataset(run.datasetId)?.location" class="muted">{{ RATINGS_STAY_AWAY }}</p>
      </div>
      <NButton :disabled="writing.isRunning" @click="exportLists">Export lists…</NButton>
    </div>
    <ListControls class="leading" :run="run" />
    <p v-if="!isImplicit(run) && !models.listsOf(run).minRatings" class="muted">
      An item with only a few ratings, all of them high, can lead every list.
      <NButton text type="primary" @click="models.changeLists(run, { minRatings: FEW_RATINGS })">
        Leave out those with fewer than {{ FEW_RATINGS }}
      </NButton>
    </p>
    <NAlert v-if="writing.problem" type="error">{{ writing.problem }}</NAlert>
    <TaskProgress
      v-if="writing.isRunning && writing.progress"
      :progress="writing.progress"
      @cancel="writing.cancel()"
    />
  </section>

  <section class="card stack" aria-label="Score pairs">
    <div class="row job">
      <div class="grow">
        <h2>Score a list of pairs</h2>
        <p v-if="pairs" class="muted">
          {{ formatQuantity(pairs.rows, 'pair') }} scored, {{ formatCount(pairs.coldRows) }} of them cold,
          with a user or an item that the run never trained.
          <template v-if="pairs.rows > pairs.pairs.length"
            >The first {{ formatCount(pairs.pairs.length) }} are shown.</template
          >
        </p>
        <p v-else class="muted">
          Takes a table with a column of users and a column of items, and keeps its order.
        </p>
      </div>
      <NButton @click="scorePairs">Choose a file…</NButton>
      <NButton v-if="pairs" @click="exportPairs">Export scores…</NButton>
    </div>
    <NAlert v-if="scoring.problem" type="error" closable @close="scoring.problem = undefined">
      {{ scoring.problem }}
    </NAlert>
    <template v-if="pairs">
      <NAlert v-for="(notice, at) in pairs.notices" :key="notice" :type="at === 0 ? 'info' : 'warning'">{{
        notice
      }}</NAlert>
      <PagedTable
        label="Scored pairs"
        :columns="columns"
        :rows="pairs.pairs"
        :source="pairs.source"
        :page-size="10"
      />
      <p v-if="scores.note" class="muted">{{ scores.note }} The export has the scores.</p>
    </template>
  </section>
</template>

<style scoped>
/* The length comes first here, and the restriction's words last. */
.leading.row {
  flex-direction: row-reverse;
}

.job p {
  max-width: 100ch;
}
</style>
