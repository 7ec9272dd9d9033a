<script setup lang="ts">
import { UserSearch } from '@lucide/vue';
import { NAlert, NButton } from 'naive-ui';
import { formatTime } from '../../../electron/common/datasets/profile.ts';
import { capitalised, formatQuantity } from '../../../electron/common/format.ts';
import type { HistoryRow, Named } from '../../../electron/analyses/recommenders/questions/answers.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import { RATINGS_STAY_AWAY } from '../../../electron/common/spark/location.ts';
import EmptyState from '../../components/EmptyState.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import TaskProgress from '../../components/TaskProgress.vue';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import { useProject } from '../../stores/project.ts';
import { formatValue, nounsFor } from './describe.ts';
import ListControls from './ListControls.vue';
import NameCell from './NameCell.vue';
import RecommendationList from './RecommendationList.vue';
import ModelSearch from './ModelSearch.vue';
import { useModels } from './store.ts';

const SUGGESTED_USERS = 4;
const HISTORY_PAGE = 10;

const { run } = defineProps<{ run: RunRecord }>();
const models = useModels();
const nouns = nounsFor(run);
const asked = models.askedOf(run);

const suggested = useQuery(
  () => ({ runId: run.id, side: 'users' as const, text: '', limit: SUGGESTED_USERS }),
  (input) => api.model.search(input),
);
const { answer, failure, loading } = useQuery(
  () => ({ ...models.listRequest(run), user: asked.user }),
  async ({ user, ...list }) =>
    user === undefined
      ? undefined
      : { text: user, ...(await api.model.recommend({ ...list, user, explain: true })) },
);

function titleOf({ id, name }: Pick<Named, 'id' | 'name'>): string {
  return name === id ? `${capitalised(nouns.user)} ${id}` : name;
}

const dataset = useProject().dataset(run.datasetId);
const columns: Column<HistoryRow>[] = [{ title: 'History', slot: 'item', text: ({ name }) => name }];
if (dataset?.hasValue) {
  columns.push({
    title: nouns.value,
    text: ({ value }) => formatValue(value!),
    numeric: true,
  });
}
if (dataset?.hasTime) {
  columns.push({
    title: dataset.plainTimes ? 'Time' : nouns.isLog ? 'Last on' : 'Date',
    text: ({ time = NaN }) => formatTime(time, dataset).split(' ')[0]!,
    numeric: true,
  });
}
</script>

<template>
  <div class="row">
    <ModelSearch
      :run-id="run.id"
      side="users"
      label="Find a user"
      @pick="asked.user = $event.id"
      @unknown="asked.user = $event"
    />
    <ListControls :run="run" />
  </div>
  <NAlert v-if="suggested.failure.value" type="error">{{ suggested.failure.value.message }}</NAlert>
  <EmptyState v-else-if="asked.user === undefined" class="card" title="Look up a user" :icon="UserSearch">
    See their history beside what the model would recommend, and which past items are behind each
    recommendation. Search above, or begin with one of the most active.
    <template #actions>
      <NButton v-for="{ id, name } in suggested.answer.value" :key="id" size="small" @click="asked.user = id">
        <span class="ellipsis suggestion">{{ titleOf({ id, name }) }}</span>
      </NButton>
    </template>
  </EmptyState>
  <NAlert v-else-if="failure" type="error">{{ failure.message }}</NAlert>
  <TaskProgress v-else-if="!answer" class="card" :progress="{ stage: 'Reading the history' }" />
  <template v-else>
    <div class="row who">
      <h2 class="ellipsis large">
        <template v-if="!answer.user">No such user: {{ answer.text }}</template>
        <template v-else>{{ titleOf(answer.user) }}</template>
      </h2>
      <span v-if="answer.user" class="muted">
        <template v-if="answer.user.name !== answer.user.id">id {{ answer.user.id }} ·</template>
        trained on {{ formatQuantity(answer.user.ratings, nouns.ofUser) }}
      </span>
    </div>
    <div class="columns pair" :aria-busy="loading">
      <PagedTable
        class="history"
        label="History"
        :columns="columns"
        :rows="(start, count) => api.model.history({ runId: run.id, user: answer!.text, start, count })"
        :source="answer.text"
        :page-size="HISTORY_PAGE"
        :empty="dataset?.location ? RATINGS_STAY_AWAY : 'There is no history.'"
      >
        <template #item="{ row }">
          <NameCell
            :name="row.name"
            :details="row.about ?? formatQuantity(row.ratings, nouns.ofItem)"
            :tag="row.heldOut && 'held out'"
          />
        </template>
      </PagedTable>
      <RecommendationList :run="run" :answer="answer" />
    </div>
  </template>
</template>

<style scoped>
.who.row {
  align-items: baseline;
  margin: -4px 0 -6px;
  white-space: nowrap;
}

.history :deep(td:not(:first-child)) {
  white-space: nowrap;
}

.suggestion {
  max-width: 160px;
  line-height: 1.4;
}

@media (width < 1100px) {
  .history {
    order: 1;
  }
}
</style>
