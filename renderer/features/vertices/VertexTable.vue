<script setup lang="ts">
import { Download, Search } from '@lucide/vue';
import { NButton, NInput, NTag } from 'naive-ui';
import { computed, ref, watch } from 'vue';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { formatCount, formatQuantity } from '../../../electron/common/format.ts';
import { distinctTitles, formatVertexValue } from '../../../electron/analyses/graph/vertices/columns.ts';
import { type VertexColumnInfo } from '../../../electron/common/graphs/vertex-columns.ts';
import {
  VERTEX_KEY,
  vertexTests,
  type VertexFilter,
  type VertexQuery,
  type VertexRow,
} from '../../../electron/common/graphs/vertex-table.ts';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import SortHeading from '../../components/SortHeading.vue';
import { useDraft } from '../../components/use-draft.ts';
import { notify } from '../../notices.ts';
import { api } from '../../rpc.ts';
import { exploreVertex } from '../explorer/store.ts';
import ColumnPicker from './ColumnPicker.vue';
import FilterEditor from './FilterEditor.vue';
import { useMarkedColumns } from './use-marked-columns.ts';

interface TableState extends Omit<VertexQuery, 'columns'> {
  /** The columns that the user showed or hid. The others are as the table chooses, so a new run's appear. */
  shown: Record<string, boolean>;
}

/** Values are by column, so that the rows of the last answer still fit while the next is on its way. */
type Row = VertexRow & { cells: Map<string, VertexRow['values'][number]> };
type Heading = Column<Row> & { key?: string };

const TYPING_PAUSE_MS = 200;

const { dataset, stateKey, columns, usual, usualSort } = defineProps<{
  dataset: DatasetRecord;
  /** Whose table this is. */
  stateKey: string;
  /** All that can be shown. */
  columns: VertexColumnInfo[];
  /** The keys of those shown until the user chooses. */
  usual: string[];
  usualSort?: VertexQuery['sort'];
  pageSize: number;
}>();

const state = useDraft(`vertex table/${stateKey}`, (): TableState => ({
  filters: [],
  search: '',
  shown: {},
}));
function change(changes: Partial<TableState>): void {
  state.value = { ...state.value, ...changes };
}

const marked = useMarkedColumns(
  () => dataset,
  () => columns,
);
const shown = computed(() => columns.filter(({ key }) => state.value.shown[key] ?? usual.includes(key)));
const titles = computed(() => new Map(distinctTitles(columns).map((title, at) => [columns[at]!.key, title])));
/** A deleted run takes its sort and its filters with it. */
const query = computed((): VertexQuery => {
  const { sort, filters, search } = state.value;
  return {
    columns: shown.value.map(({ key }) => key),
    sort: sort && (sort.column === VERTEX_KEY || titles.value.has(sort.column)) ? sort : usualSort,
    filters: filters.filter(({ column }) => titles.value.has(column)),
    search,
  };
});

const typed = ref(state.value.search);
function search(): void {
  if (typed.value !== state.value.search) change({ search: typed.value });
}
watch(typed, (_now, _before, onCleanup) => {
  const timer = setTimeout(search, TYPING_PAUSE_MS);
  onCleanup(() => clearTimeout(timer));
});
watch(
  () => state.value.search,
  (now) => (typed.value = now),
);

const headings = computed((): Heading[] => {
  const { sort } = query.value;
  const named = dataset.nameAttributes?.vertices !== undefined;
  const ranked = (marked.value ?? columns).some(
    ({ key, categorical }) => key === sort?.column && !categorical,
  );
  const shownTitles = distinctTitles(shown.value);
  const all: Heading[] = [
    ...(ranked
      ? [{ title: 'Rank', numeric: true, text: ({ rank }: Row) => (rank === null ? '–' : formatCount(rank)) }]
      : []),
    { key: VERTEX_KEY, title: 'Vertex', text: ({ name }) => name },
    ...(named ? [{ title: 'Id', text: ({ id }: Row) => id }] : []),
    ...shown.value.map((column, at) => ({
      key: column.key,
      title: shownTitles[at]!,
      numeric: column.type !== 'text',
      text: ({ cells }: Row) =>
        cells.has(column.key) ? formatVertexValue(cells.get(column.key)!, column) : '…',
    })),
  ];
  return all.map((heading) => ({
    ...heading,
    sorted: sort && heading.key === sort.column ? sort.direction : undefined,
  }));
});

function sortBy({ key, numeric, sorted }: Heading): void {
  const ascending = sorted ? sorted === 'descending' : !numeric;
  change({ sort: { column: key!, direction: ascending ? 'ascending' : 'descending' } });
}

const total = ref<number>();
async function fetchRows(start: number, count: number): Promise<{ rows: Row[]; total: number }> {
  const asked = query.value;
  const page = await api.vertices.page({ datasetId: dataset.id, query: asked, start, count });
  if (JSON.stringify(asked) === JSON.stringify(query.value)) total.value = page.total;
  const cellsOf = ({ values }: VertexRow): Row['cells'] =>
    new Map(asked.columns.map((key, at) => [key, values[at]!]));
  return { total: page.total, rows: page.rows.map((row) => ({ ...row, cells: cellsOf(row) })) };
}

function describe({ column, test, value }: VertexFilter): string {
  return `${titles.value.get(column)} ${vertexTests[test]} ${value}`.trim();
}

async function save(): Promise<void> {
  search();
  const saved = await api.vertices.export({ datasetId: dataset.id, query: query.value });
  if (saved)
    notify(`Saved ${formatQuantity(saved.rows, 'vertex', 'vertices')} to ${saved.file}`, saved.notices);
}
</script>

<template>
  <div class="row tools">
    <NInput
      v-model:value="typed"
      class="search"
      size="small"
      placeholder="Search id or name"
      :input-props="{ 'aria-label': 'Search vertices' }"
      clearable
    >
      <template #prefix><Search :size="14" class="muted" /></template>
    </NInput>
    <FilterEditor :columns="marked ?? columns" @add="change({ filters: [...query.filters, $event] })" />
    <NTag
      v-for="(filter, at) in query.filters"
      :key="at"
      closable
      @close="change({ filters: query.filters.filter((other) => other !== filter) })"
    >
      {{ describe(filter) }}
    </NTag>
    <span class="muted grow count" role="status">{{
      total === undefined ? '' : formatQuantity(total, 'vertex', 'vertices')
    }}</span>
    <ColumnPicker
      :columns="columns"
      :shown="query.columns"
      @toggle="(key, on) => change({ shown: { ...state.shown, [key]: on } })"
    />
    <NButton size="small" :disabled="!total" @click="save">
      <template #icon><Download :size="14" /></template>
      Export table…
    </NButton>
  </div>
  <PagedTable
    class="table"
    label="Vertices"
    :columns="headings"
    :rows="fetchRows"
    :source="query"
    :page-size="pageSize"
    empty="No vertex passes the search and the filters."
  >
    <template #heading="{ column }">
      <SortHeading
        v-if="(column as Heading).key"
        :column="column"
        :class="{ vertex: (column as Heading).key === VERTEX_KEY }"
        @click="sortBy(column)"
      />
      <template v-else>{{ column.title }}</template>
    </template>
    <template #cell="{ row, column }">
      <button
        v-if="(column as Heading).key === VERTEX_KEY"
        type="button"
        class="plain ellipsis cell link"
        :title="`Explore around ${row.name}`"
        @click="exploreVertex(dataset.id, row.id)"
      >
        {{ row.name }}
      </button>
      <span v-else class="ellipsis cell" :title="column.numeric ? undefined : column.text(row)">{{
        column.text(row)
      }}</span>
    </template>
  </PagedTable>
</template>

<style scoped>
.tools {
  flex-wrap: wrap;
}

.tools .search {
  width: 200px;
}

.tools .count {
  flex-basis: auto;
}

.table {
  flex: none;
}

.table[aria-busy='true'] :deep(tbody) {
  opacity: 0.5;
  transition: opacity 0.1s 0.2s;
}

/* The vertex stays in sight while the columns scroll. */
.table :deep(td:has(.link)),
.table :deep(th:has(.vertex)) {
  position: sticky;
  left: 0;
  background: var(--surface);
}

.cell {
  display: inline-block;
  max-width: 260px;
  vertical-align: bottom;
}

.link:hover {
  color: var(--accent);
  text-decoration: underline;
}

@media (width < 1100px) {
  .tools .search {
    width: 176px;
  }

  .tools .count {
    order: 1;
  }
}
</style>
