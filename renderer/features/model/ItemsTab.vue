<script setup lang="ts">
import { MapPinOff, ScanSearch } from '@lucide/vue';
import { NAlert, NButton } from 'naive-ui';
import { onScopeDispose, ref, shallowRef } from 'vue';
import { traitsOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import { formatCount, formatQuantity } from '../../../electron/common/format.ts';
import type { Progress } from '../../../electron/common/progress.ts';
import type { ScoredItem } from '../../../electron/analyses/recommenders/questions/answers.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import SelectBox from '../../components/controls/SelectBox.vue';
import EmptyState from '../../components/EmptyState.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import TaskProgress from '../../components/TaskProgress.vue';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import { detailsOf, formatScore, nounsFor } from './describe.ts';
import ItemMapCard from './ItemMapCard.vue';
import ListControls from './ListControls.vue';
import NameCell from './NameCell.vue';
import ModelSearch from './ModelSearch.vue';
import { useModels } from './store.ts';

const SIZES = [500, 1000, 2000, 5000, 10_000];
/** What the window needs above and below the drawing. */
const OTHER_HEIGHT = 354;
const LEAST_HEIGHT = 300;

const { run } = defineProps<{ run: RunRecord }>();
const models = useModels();
const asked = models.askedOf(run);
const { hasVectors } = traitsOf(run);

const height = ref(0);
const measure = (): void => void (height.value = Math.max(LEAST_HEIGHT, innerHeight - OTHER_HEIGHT));
measure();
addEventListener('resize', measure);
onScopeDispose(() => removeEventListener('resize', measure));

const size = ref(SIZES[1]!);
const attempt = ref(0);
const progress = shallowRef<Progress>();
const {
  answer: drawn,
  failure: mapFailure,
  loading: isMapping,
} = useQuery(
  () => ({ size: size.value, attempt: attempt.value }),
  async (wanted, signal) => {
    if (!hasVectors) return undefined;
    progress.value = undefined;
    const { facets } = await api.model.overview({ runId: run.id });
    const options = { signal, onProgress: (now: Progress) => (progress.value = now) };
    return { facets, map: await api.model.map({ runId: run.id, size: wanted.size }, options) };
  },
);

const { answer: similar, failure } = useQuery(
  () => ({ ...models.listRequest(run), item: asked.item?.id }),
  async ({ item, ...list }) => (item === undefined ? undefined : api.model.similar({ ...list, item })),
);
const columns: Column<ScoredItem>[] = [
  { title: 'Similar', slot: 'item', text: ({ name }) => name },
  { title: 'Cosine', text: ({ score }) => formatScore(score), numeric: true },
];
</script>

<template>
  <div class="row">
    <ModelSearch :run-id="run.id" side="items" label="Find an item" @pick="asked.item = $event" />
    <ListControls :run="run" />
  </div>
  <div class="columns pair items" :class="{ alone: !hasVectors }">
    <div
      v-if="hasVectors && isMapping"
      class="card waiting"
      aria-busy="true"
      :style="{ height: `${height}px` }"
    >
      <TaskProgress :progress="progress ?? { stage: 'Mapping the items' }" />
    </div>
    <EmptyState v-else-if="hasVectors && !drawn" class="card" title="The map was not drawn" :icon="MapPinOff">
      {{ mapFailure?.message }}
      <template #actions><NButton @click="attempt++">Try again</NButton></template>
    </EmptyState>
    <ItemMapCard
      v-else-if="drawn"
      :map="drawn.map"
      :facets="drawn.facets"
      :counted="nounsFor(run).ofItem"
      :similar="similar"
      :height="height"
      @pick="asked.item = $event"
    >
      <SelectBox
        v-if="drawn.map.trainedItems > SIZES[0]!"
        v-model:value="size"
        :width="124"
        size="small"
        label="Items on the map"
        :options="SIZES.map((value) => ({ value, label: `${formatCount(value)} items` }))"
      />
    </ItemMapCard>

    <NAlert v-if="failure" type="error">{{ failure.message }}</NAlert>
    <EmptyState v-else-if="!asked.item" class="card" title="Similar items" :icon="ScanSearch">
      Search for an item{{ hasVectors ? ', or click one on the map,' : '' }} to see those most like it.
    </EmptyState>
    <div v-else class="stack tight">
      <div>
        <h2 class="ellipsis large" :title="(similar?.item ?? asked.item).name">
          {{ (similar?.item ?? asked.item).name }}
        </h2>
        <p class="ellipsis muted">{{ detailsOf(similar?.item ?? asked.item, nounsFor(run).ofItem) }}</p>
      </div>
      <PagedTable
        label="Similar items"
        :columns="columns"
        :rows="similar?.items ?? []"
        :source="similar?.item.id"
        :empty="
          !similar
            ? 'Loading…'
            : similar.item.ratings === 0
              ? 'The run trained on no row of this item, and so cannot tell what it is like.'
              : 'No other item is left to compare with.'
        "
        @pick="asked.item = $event"
      >
        <template #item="{ row }">
          <NameCell
            :name="row.name"
            :details="
              [formatQuantity(row.ratings, nounsFor(run).ofItem), row.about].filter(Boolean).join(' · ')
            "
          />
        </template>
      </PagedTable>
      <p
        v-if="similar?.items.length && !models.listsOf(run).minRatings && similar.wellKnownFrom > 1"
        class="muted small"
      >
        Items with fewer than {{ similar.wellKnownFrom }} ratings come last.
      </p>
    </div>
  </div>
</template>

<style scoped>
.items {
  --shares: minmax(0, 1fr) minmax(280px, 32%);
}

.alone.items {
  grid-template-columns: minmax(0, 720px);
}

.waiting.card {
  display: grid;
  align-items: center;
  padding: 0 20%;
}
</style>
