<script setup lang="ts">
import { ChevronLeft, ChevronRight, Download, SearchX } from '@lucide/vue';
import { NAlert, NButton } from 'naive-ui';
import { computed, ref, shallowRef, watch } from 'vue';
import { shorten } from '../../../electron/analyses/mining/pattern/marks.ts';
import type { MatchQuery } from '../../../electron/analyses/mining/match/spec.ts';
import { formatCount, formatQuantity } from '../../../electron/common/format.ts';
import type { GraphVertex } from '../../../electron/common/graphs/vertex-columns.ts';
import { parsePattern } from '../../../electron/analyses/mining/pattern/parse.ts';
import ActionMenu from '../../components/controls/ActionMenu.vue';
import IconButton from '../../components/controls/IconButton.vue';
import SegmentedChoice from '../../components/controls/SegmentedChoice.vue';
import EmptyState from '../../components/EmptyState.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import TaskProgress from '../../components/TaskProgress.vue';
import { useQuery } from '../../components/use-query.ts';
import { notify } from '../../notices.ts';
import { api } from '../../rpc.ts';
import { useProject } from '../../stores/project.ts';
import EvidenceCard from './EvidenceCard.vue';
import MatchDrawing from './MatchDrawing.vue';

/** Give it a key that changes with the query. `total` is the number of subgraphs, if that is known. */
const { datasetId, query, total } = defineProps<{ datasetId: string; query: MatchQuery; total?: string }>();

const PAGE_SIZE = 10;
const EXPORT_LIMITS = [1000, 1_000_000];
const pattern = parsePattern(query.pattern);

/** Where each page so far began. The last is the one asked for. */
const cursors = shallowRef<(number[] | undefined)[]>([undefined]);
const attempt = ref(0);
const {
  answer: page,
  failure,
  loading,
} = useQuery(
  () => ({
    after: cursors.value.at(-1),
    first: (cursors.value.length - 1) * PAGE_SIZE,
    attempt: attempt.value,
  }),
  async ({ after, first }, signal) => ({
    first,
    ...(await api.mining.matches({ datasetId, query, after, limit: PAGE_SIZE }, { signal })),
  }),
);
const selected = ref(0);
watch(page, () => (selected.value = 0));

/** Where rows say little, a match's surroundings say more. */
const { hasTime, hasValue } = useProject().dataset(datasetId) ?? {};
const hasTellingRows = hasTime || hasValue || query.where || pattern.edges.some(({ directed }) => directed);
const view = ref<'rows' | 'neighbours'>(hasTellingRows ? 'rows' : 'neighbours');
const shown = computed(() => {
  const match = page.value?.matches[selected.value];
  if (!match) return undefined;
  const rows = page.value!.rows?.[selected.value]?.map(({ row }) => row);
  return {
    match,
    title: `Match ${formatCount(page.value!.first + selected.value + 1)}`,
    subject: rows ? { rows } : { query, vertices: match.map(({ code }) => code) },
    roles: Object.fromEntries(match.map(({ code }, at) => [code, pattern.vertices[at]!.name])),
  };
});

type MatchColumn = Column<GraphVertex[]> & { at: number };
const columns = pattern.vertices.map(({ name, label }, at): MatchColumn => ({
  at,
  title: label === undefined ? name : `${name}:${shorten(label, 9)}`,
  text: (match) => match[at]!.name,
}));
const vertexIn = (match: GraphVertex[], column: Column<GraphVertex[]>): GraphVertex =>
  match[(column as MatchColumn).at]!;

const range = computed(() => {
  const { first, matches, next } = page.value!;
  const last = formatCount(first + matches.length);
  const whole = total === undefined ? !next && last : formatCount(total);
  return `${formatCount(first + 1)}–${last}${whole ? ` of ${whole}` : ''}`;
});

/** There may be more matches than any disk holds, so a part of them is offered too. */
const exportChoices = [
  {
    key: 'all',
    label: total === undefined ? 'All matches…' : `All ${formatQuantity(total, 'match', 'matches')}…`,
  },
  ...EXPORT_LIMITS.filter((limit) => total === undefined || limit < Number(total)).map((limit) => ({
    key: limit,
    label: `At most ${formatCount(limit)}…`,
  })),
];

async function exportMatches(limit: number | 'all'): Promise<void> {
  const written = await api.mining.exportMatches({
    datasetId,
    query,
    total: total === undefined ? undefined : Number(total),
    ...(limit !== 'all' && { limit }),
  });
  if (written)
    notify(
      `Exported ${formatQuantity(written.rows, 'match', 'matches')} to ${written.file}`,
      written.notices,
    );
}
</script>

<template>
  <NAlert v-if="failure" :type="failure.code === 'cancelled' ? 'default' : 'error'">
    <div class="row">
      <p class="grow">
        {{ failure.code === 'cancelled' ? 'The search for matches was stopped.' : failure.message }}
      </p>
      <NButton size="small" @click="attempt++">Try again</NButton>
    </div>
  </NAlert>
  <TaskProgress v-else-if="!page" class="card" :progress="{ stage: 'Finding the first matches' }" />
  <EmptyState v-else-if="page.matches.length === 0" :icon="SearchX" title="No matches">
    {{ page.notices.join(' ') || 'The pattern does not occur here.' }}
  </EmptyState>
  <div v-else class="abreast">
    <div class="list">
      <PagedTable
        label="Matches"
        :columns="columns"
        :rows="page.matches"
        :selected="selected"
        :aria-busy="loading"
        @pick="(_, at) => (selected = at)"
      >
        <template #cell="{ row, column }">
          <span class="row vertex" :title="`${column.text(row)} · id ${vertexIn(row, column).id}`">
            <bdi class="ellipsis">{{ column.text(row) }}</bdi>
            <bdi v-if="vertexIn(row, column).id !== column.text(row)" class="muted id">{{
              vertexIn(row, column).id
            }}</bdi>
          </span>
        </template>
      </PagedTable>
      <div class="row pager">
        <IconButton
          :icon="ChevronLeft"
          label="Previous matches"
          :disabled="page.first === 0"
          @click="cursors = cursors.slice(0, page.first / PAGE_SIZE)"
          :quaternary="false"
        />
        <IconButton
          :icon="ChevronRight"
          label="Next matches"
          :disabled="!page.next"
          @click="cursors = [...cursors.slice(0, page.first / PAGE_SIZE + 1), page.next]"
          :quaternary="false"
        />
        <span class="muted grow ellipsis" :title="range">{{ range }}</span>
        <ActionMenu
          label="Export matches"
          placement="top-end"
          :options="exportChoices"
          @select="exportMatches"
        >
          <IconButton :icon="Download" size="small">Export matches</IconButton>
        </ActionMenu>
      </div>
      <div v-if="pattern.edges.length > 0" class="row pager">
        <SegmentedChoice
          v-model="view"
          label="Show the match with"
          :choices="{ rows: 'Its rows', neighbours: 'Its neighbours' }"
        />
      </div>
    </div>
    <EvidenceCard
      v-if="shown && view === 'rows' && pattern.edges.length > 0"
      class="drawing"
      :title="shown.title"
      :dataset-id="datasetId"
      :subject="shown.subject"
      :roles="shown.roles"
    />
    <MatchDrawing
      v-else-if="shown"
      class="drawing"
      :title="shown.title"
      :dataset-id="datasetId"
      :pattern="pattern"
      :match="shown.match"
      :label="query.label"
    />
  </div>
</template>

<style scoped>
.list {
  flex: 1 1 380px;
  container-type: inline-size;
  min-width: 0;
}

.drawing {
  flex: 1 1 480px;
}

.list :deep(:is(th, td)) {
  padding: 4px 4px 4px 12px;
}

.vertex.row {
  gap: 5px;
  max-width: max(84px, 100cqw / v-bind('columns.length') - 18px);
  white-space: nowrap;
}

.id {
  max-width: 50%;
  flex: none;
  overflow: hidden;
  font-size: 11px;
  text-overflow: ellipsis;
}

/* The names need the room more. */
@container (width < 640px) {
  .id {
    display: none;
  }
}

.pager {
  margin-top: 8px;
}
</style>
