<script setup lang="ts">
import { ArrowDown, ArrowUp, Star, X } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed } from 'vue';
import type { Named } from '../../../electron/analyses/recommenders/questions/answers.ts';
import { traitsOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import NumberBox from '../../components/controls/NumberBox.vue';
import EmptyState from '../../components/EmptyState.vue';
import { useDraft } from '../../components/use-draft.ts';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import { formatValue, isImplicit, nounsFor } from './describe.ts';
import ListControls from './ListControls.vue';
import NameCell from './NameCell.vue';
import RecommendationList from './RecommendationList.vue';
import ModelSearch from './ModelSearch.vue';
import { useModels } from './store.ts';
import { useOverview } from './use-overview.ts';

const { run } = defineProps<{ run: RunRecord }>();
const nouns = nounsFor(run);
const models = useModels();
const ratings = useDraft(`new user/${run.datasetId}`, (): { item: Named; value: number }[] => []);

const { answer: overview } = useOverview(() => run.id);
const { ignoresValues } = traitsOf(run);
const scale = computed(() => (ignoresValues ? undefined : overview.value?.scale));
const { answer, failure, loading } = useQuery(
  () => ({
    ...models.listRequest(run),
    ratings: ratings.value.map(({ item, value }) => ({ item: item.id, value })),
  }),
  (input) => api.model.recommendToNewUser({ ...input, explain: true }),
);

const recency = Number(run.parameters.recency ?? 1);

/** Items that the run never trained take no place in the order. */
function weightOf(at: number): string | false {
  const counts = ({ item }: { item: Named }): boolean => !answer.value?.ignored.includes(item.id);
  const later = ratings.value.slice(at + 1).filter(counts).length;
  return recency < 1 && counts(ratings.value[at]!) && `Counts ${Math.round(100 * recency ** later)}%`;
}

function move(from: number, to: number): void {
  ratings.value = ratings.value.toSpliced(from, 1).toSpliced(to, 0, ratings.value[from]!);
}

/** The user's bias then takes up nearly all of them. */
const areAllAlike = computed(
  () => run.parameters.biases && new Set(ratings.value.map(({ value }) => value)).size === 1,
);

function remove(item: Named): void {
  ratings.value = ratings.value.filter((rating) => rating.item.id !== item.id);
}

/** Whoever names an item most likely likes it: the top rating, or a typical count. */
async function add(item: Named): Promise<void> {
  const known = (overview.value ?? (await api.model.overview({ runId: run.id }))).scale;
  const at = ratings.value.findIndex((rating) => rating.item.id === item.id);
  if (at >= 0) return move(at, recency < 1 ? ratings.value.length - 1 : at);
  ratings.value = [...ratings.value, { item, value: known?.[isImplicit(run) ? 'median' : 'most'] ?? 1 }];
}

function rate(item: Named, value: number | null): void {
  if (value === null) return;
  ratings.value = ratings.value.map((rating) => (rating.item.id === item.id ? { item, value } : rating));
}
</script>

<template>
  <div class="row">
    <ModelSearch :run-id="run.id" side="items" label="Add an item" @pick="add" />
    <ListControls :run="run" />
  </div>
  <div class="columns pair" :aria-busy="loading">
    <EmptyState
      v-if="ratings.length === 0"
      class="card"
      :title="`${ignoresValues || nouns.isLog ? 'Choose' : 'Rate'} a few items`"
      :icon="Star"
    >
      Search above for items that you know{{ recency < 1 ? ', from the oldest to the latest' : '' }}. The list
      follows each change at once, and the model stays as it is.
    </EmptyState>
    <section v-else class="card flush" aria-label="Your ratings">
      <header class="row muted">
        <span class="grow">
          {{ isImplicit(run) ? 'Your items' : 'Your ratings' }}{{ recency < 1 ? ', oldest first' : '' }}
          <template v-if="scale"
            >({{ formatValue(scale.least) }} to {{ formatValue(scale.most) }} in the data)</template
          >
        </span>
        <NButton size="tiny" quaternary @click="ratings = []">Clear</NButton>
      </header>
      <div v-for="({ item, value }, at) in ratings" :key="item.id" class="row ruled rating">
        <NameCell
          class="grow"
          :name="item.name"
          :details="[weightOf(at), item.about].filter(Boolean).join(' · ')"
          :tag="answer?.ignored.includes(item.id) && 'never trained'"
        />
        <NumberBox
          v-if="scale"
          :width="104"
          size="small"
          :value="value"
          :step="scale.step"
          :min="isImplicit(run) ? 0 : scale.least"
          :max="isImplicit(run) ? undefined : scale.most"
          :label="`${nouns.value} of ${item.name}`"
          @update:value="rate(item, $event)"
        />
        <span v-if="recency < 1" class="moves">
          <NButton
            size="tiny"
            quaternary
            :disabled="at === 0"
            :aria-label="`Move ${item.name} earlier`"
            @click="move(at, at - 1)"
            ><ArrowUp :size="14"
          /></NButton>
          <NButton
            size="tiny"
            quaternary
            :disabled="at === ratings.length - 1"
            :aria-label="`Move ${item.name} later`"
            @click="move(at, at + 1)"
            ><ArrowDown :size="14"
          /></NButton>
        </span>
        <NButton size="tiny" quaternary :aria-label="`Remove ${item.name}`" @click="remove(item)"
          ><X :size="14"
        /></NButton>
      </div>
      <p v-if="areAllAlike" class="muted ruled rating">
        Equal ratings say little of a taste. Add an item that you would rate differently.
      </p>
    </section>
    <RecommendationList :run="run" :answer="answer" :failure="failure" />
  </div>
</template>

<style scoped>
header,
.rating {
  padding: 5px 8px 5px 16px;
}

.moves {
  display: flex;
}

header {
  font-weight: 500;
}
</style>
