<script setup lang="ts">
import { NAlert } from 'naive-ui';
import { computed, ref } from 'vue';
import {
  briefMark,
  formatWholePercent,
  leaderNames,
  type Community,
} from '../../../electron/analyses/graph/communities/community.ts';
import type { Finished } from '../../../electron/analyses/graph/communities/spec.ts';
import { figuresOf, shownTables, warningsOf } from '../../../electron/analyses/results.ts';
import { formatCount } from '../../../electron/common/format.ts';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import StatTiles from '../../components/StatTiles.vue';
import ResultTable from '../runs/ResultTable.vue';
import RunVertices from '../vertices/RunVertices.vue';
import CommunityCard from './CommunityCard.vue';

const { run } = defineProps<{ run: Finished }>();

const largest = computed(() => run.result.largest);
const tableNamed = (wanted: string): ReturnType<typeof shownTables>[number] | undefined =>
  shownTables(run).find(({ name }) => name === wanted);
const ties = computed(() => tableNamed('ties'));
const views = computed(() => ({
  ...(largest.value.length > 0 && { communities: 'Communities' }),
  ...(ties.value && { ties: 'Ties' }),
  vertices: 'Vertices',
}));
const view = ref(Object.keys(views.value)[0]!);
const chosen = ref(0);

const columns = computed((): Column<Community>[] => [
  { title: 'No.', text: ({ community }) => String(community) },
  { title: 'Vertices', numeric: true, text: ({ vertices }) => formatCount(vertices) },
  { title: 'Density', numeric: true, text: ({ density }) => density.toPrecision(2) },
  { title: 'Inside', numeric: true, text: ({ inside }) => formatWholePercent(inside) },
  { title: 'Leading members', slot: 'words', text: (one) => leaderNames(one, 3) },
  ...(largest.value.some(({ marks }) => marks.length > 0)
    ? [
        {
          title: 'Marked by',
          slot: 'words',
          text: ({ marks: [mark] }: Community) => (mark ? briefMark(mark) : ''),
        },
      ]
    : []),
]);
</script>

<template>
  <NAlert v-for="warning in warningsOf(run)" :key="warning" type="warning">{{ warning }}</NAlert>
  <StatTiles :stats="figuresOf(run)" />
  <div class="row"><SegmentedChoice v-model="view" label="Table" :choices="views" /></div>
  <div v-if="view === 'communities'" class="columns pair">
    <div class="stack tight">
      <PagedTable
        label="Communities"
        :columns="columns"
        :rows="largest"
        :page-size="12"
        :selected="chosen"
        @pick="(_, at) => (chosen = at)"
      >
        <template #words="{ row, column }">
          <div class="ellipsis words" :title="column.text(row)">{{ column.text(row) }}</div>
        </template>
      </PagedTable>
      <p class="muted">{{ tableNamed('largest')?.note }}</p>
    </div>
    <CommunityCard :run="run" :community="largest[chosen]!" @choose="chosen = $event - 1" />
  </div>
  <ResultTable v-else-if="view === 'ties' && ties" :table="ties" />
  <RunVertices v-else :run="run" />
</template>

<style scoped>
.pair {
  --shares: minmax(0, 1fr) 280px;
}

/* Takes a share of the table's spare width, and never widens it. */
.words {
  width: 0;
  min-width: 100%;
}

:deep(td:has(.words)) {
  width: 35%;
}
</style>
