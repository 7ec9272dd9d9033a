<script setup lang="ts">
import { NAlert, NButton } from 'naive-ui';
import { computed, ref, watch } from 'vue';
import { heading, plural } from '../../../electron/common/datasets/words.ts';
import type { Failure } from '../../../electron/common/errors.ts';
import { formatCount } from '../../../electron/common/format.ts';
import {
  fallbackCauses,
  fallbackTitle,
  FEW_RATINGS,
  mainReasons,
  restsOnFewRatings,
  type Recommendations,
  type ScoredItem,
} from '../../../electron/analyses/recommenders/questions/answers.ts';
import { traitsOf } from '../../../electron/analyses/recommenders/recommenders.ts';
import type { RunRecord } from '../../../electron/common/run.ts';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import { detailsOf, nounsFor } from './describe.ts';
import NameCell from './NameCell.vue';
import ScoreParts from './ScoreParts.vue';
import { useModels } from './store.ts';
import { useScoreColumns } from './use-score-columns.ts';

const { run, answer } = defineProps<{ run: RunRecord; answer?: Recommendations; failure?: Failure }>();

const nouns = nounsFor(run);
const opened = ref<number>();
watch(
  () => answer,
  () => (opened.value = undefined),
);

const rows = computed(() => answer?.items ?? []);
const models = useModels();
const isThin = computed(() => answer && !models.listsOf(run).minRatings && restsOnFewRatings(answer));
const scores = useScoreColumns(run, () => (answer?.fallback ? [] : rows.value));
const columns = computed((): Column<ScoredItem>[] => [
  { title: 'Recommended', slot: 'item', text: ({ name }) => name },
  { title: heading(nouns.ofItem), text: ({ ratings }) => formatCount(ratings), numeric: true },
  ...(answer?.fallback ? [] : scores.value.columns),
]);

function lineUnder(item: ScoredItem, isOpened: boolean): string | undefined {
  if (isOpened) return detailsOf(item, nouns.ofItem);
  const reasons = mainReasons(item, nouns);
  if (reasons.length > 0) return `Because of ${reasons.join(' · ')}`;
  const base = traitsOf(run).base?.toLowerCase() ?? (!nouns.isLog && 'its general rating');
  if (!item.explanation?.base || !base) return item.about;
  return [`Because of ${base}`, item.about].filter(Boolean).join(' · ');
}
</script>

<template>
  <NAlert v-if="failure" type="error">{{ failure.message }}</NAlert>
  <div v-else class="stack tight">
    <NAlert v-if="answer?.fallback" type="info" :show-icon="false">
      <strong>{{ fallbackTitle(answer) }}</strong> {{ fallbackCauses[answer.fallback] }}.
    </NAlert>
    <div v-if="isThin" class="card row thin">
      <span class="grow muted"
        >Many of these have fewer than {{ FEW_RATINGS }} {{ plural(nouns.ofItem) }}.</span
      >
      <NButton
        size="small"
        quaternary
        type="primary"
        @click="models.changeLists(run, { minRatings: FEW_RATINGS })"
        >Leave those out</NButton
      >
    </div>
    <PagedTable
      label="Recommendations"
      :columns="columns"
      :rows="rows"
      :source="rows[0]"
      :selected="opened"
      :empty="
        answer ? 'No item is left: all are in the history, or ruled out by the restriction.' : 'Loading…'
      "
      @pick="(_, at) => (opened = opened === at ? undefined : at)"
    >
      <template #item="{ row }">
        <NameCell
          :name="row.name"
          :details="lineUnder(row, rows[opened ?? -1] === row)"
          :tag="row.untrained && 'never trained'"
        >
          <ScoreParts
            v-if="row.explanation && rows[opened ?? -1] === row"
            :explanation="row.explanation"
            :run="run"
          />
        </NameCell>
      </template>
    </PagedTable>
    <p v-if="answer?.wellRatedFrom" class="muted small">
      Items with at least {{ formatCount(answer.wellRatedFrom) }} ratings come first. Restrict can change
      that.
    </p>
    <p v-if="scores.note" class="muted small">{{ scores.note }}</p>
    <p v-if="rows[0]?.explanation" class="muted small">Click a row for the parts that add up to its score.</p>
    <p v-else-if="rows.length > 0 && !answer?.fallback" class="muted small">
      {{ traitsOf(run).unexplained }}
    </p>
  </div>
</template>

<style scoped>
.thin.card {
  padding: 2px 3px 2px 16px;
}
</style>
