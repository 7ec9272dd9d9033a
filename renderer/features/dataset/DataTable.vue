<script setup lang="ts">
// A dataset's rows, users, items or vertices, to search, filter, sort and export.
import { Download, Filter, Search } from '@lucide/vue';
import { NButton, NInput } from 'naive-ui';
import { computed, ref, watch } from 'vue';
import {
  distinctTitles,
  formatCell,
  type CellValue,
  type ColumnInfo,
} from '../../../electron/common/conditions/columns.ts';
import { describeCondition } from '../../../electron/common/conditions/grammar.ts';
import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { ID_COLUMN, type TableOwner } from '../../../electron/common/datasets/table-columns.ts';
import { VERTEX_KEY, type TableQuery, type TableRow } from '../../../electron/common/datasets/table-query.ts';
import { formatCount, formatQuantity } from '../../../electron/common/format.ts';
import IconButton from '../../components/controls/IconButton.vue';
import PopoverPanel from '../../components/controls/PopoverPanel.vue';
import PagedTable, { type Column } from '../../components/PagedTable.vue';
import ColumnPicker from '../../components/table/ColumnPicker.vue';
import ConditionEditor from '../../components/table/ConditionEditor.vue';
import ConditionTags from '../../components/table/ConditionTags.vue';
import { useDraft } from '../../components/use-draft.ts';
import { notify } from '../../notices.ts';
import { api } from '../../rpc.ts';
import { exploreVertex } from '../explorer/store.ts';
import { useMarkedColumns } from '../vertices/use-marked-columns.ts';
import { tableNouns } from './describe.ts';

interface TableState extends Pick<TableQuery, 'sort'> {
  where: string[];
  search: string;
  /** The columns that the user showed or hid. The others are as the table chooses, so a new run's appear. */
  shown: Record<string, boolean>;
}

/** Values are by column, so that the rows of the last answer still fit while the next is on its way. */
type Row = TableRow & { cells: Map<string, CellValue> };
type Heading = Column<Row> & { key?: string };

const TYPING_PAUSE_MS = 200;
const VERTEX_HEADING = { key: VERTEX_KEY, title: 'Vertex', slot: 'vertex', pinned: true };

const {
  dataset,
  of = 'vertices',
  stateKey,
  columns,
  usual,
  usualSort,
  searchesColumns,
} = defineProps<{
  dataset: DatasetRecord;
  of?: TableOwner;
  /** Whose table this is. */
  stateKey: string;
  /** All that can be shown. */
  columns: ColumnInfo[];
  /** The keys of those shown until the user chooses. */
  usual: string[];
  usualSort?: TableQuery['sort'];
  searchesColumns?: boolean;
  pageSize: number;
}>();

const state = useDraft(`table/${stateKey}`, (): TableState => ({
  where: [],
  search: '',
  shown: {},
}));
function change(changes: Partial<TableState>): void {
  state.value = { ...state.value, ...changes };
}

const marked = useMarkedColumns(
  () => dataset,
  () => columns,
  of,
);
const shown = computed(() => columns.filter(({ key }) => state.value.shown[key] ?? usual.includes(key)));
const testable = computed(() => [...(of === 'vertices' ? [ID_COLUMN] : []), ...(marked.value ?? columns)]);
const nouns = tableNouns(dataset, of);
/** A deleted run takes its sort and its conditions with it. */
const query = computed(() => {
  const { sort, where, search } = state.value;
  const isKnown = sort?.column === VERTEX_KEY || columns.some(({ key }) => key === sort?.column);
  return {
    of,
    columns: shown.value.map(({ key }) => key),
    sort: isKnown ? sort : usualSort,
    where: where.filter((text) => describeCondition(text, testable.value)),
    search,
    searchesColumns,
  };
});

const isAdding = ref(false);
function add(condition: string): void {
  change({ where: [...query.value.where, condition] });
  isAdding.value = false;
}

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
  const ranked =
    of === 'vertices' && testable.value.some(({ key, categorical }) => key === sort?.column && !categorical);
  const shownTitles = distinctTitles(shown.value);
  const all: Heading[] = [
    ...(ranked
      ? [{ title: 'Rank', numeric: true, text: ({ rank }: Row) => (rank === null ? '–' : formatCount(rank)) }]
      : []),
    ...(of === 'vertices' ? [{ ...VERTEX_HEADING, text: ({ name }: Row) => name }] : []),
    ...(of === 'vertices' && named ? [{ title: 'Id', text: ({ id }: Row) => id }] : []),
    ...shown.value.map((column, at) => ({
      key: column.key,
      title: shownTitles[at]! + (column.isMoment ? ' (UTC)' : ''),
      numeric: column.type !== 'text',
      text: ({ cells }: Row) => (cells.has(column.key) ? formatCell(cells.get(column.key)!, column) : '…'),
    })),
  ];
  return all.map((heading) => {
    const sorted = sort && heading.key === sort.column ? sort.direction : undefined;
    return heading.key ? { ...heading, sorted, sort: () => sortBy({ ...heading, sorted }) } : heading;
  });
});

/** A table that begins in the file's order goes back to it at the third click. */
function sortBy({ key, numeric, sorted }: Heading): void {
  const [first, second] = numeric
    ? (['descending', 'ascending'] as const)
    : (['ascending', 'descending'] as const);
  const direction = sorted === first ? second : first;
  change({ sort: sorted === second && !usualSort ? undefined : { column: key!, direction } });
}

const total = ref<number>();
async function fetchRows(
  start: number,
  count: number,
  signal: AbortSignal,
): Promise<{ rows: Row[]; total: number }> {
  const asked = query.value;
  const page = await api.table
    .page({ datasetId: dataset.id, query: asked, start, count }, { signal })
    .catch((error: unknown) => {
      if (!signal.aborted) total.value = undefined;
      throw error;
    });
  if (!signal.aborted) total.value = page.total;
  const cellsOf = ({ values }: TableRow): Row['cells'] =>
    new Map(asked.columns.map((key, at) => [key, values[at]!]));
  return { total: page.total, rows: page.rows.map((row) => ({ ...row, cells: cellsOf(row) })) };
}

async function save(): Promise<void> {
  search();
  const saved = await api.table.export({ datasetId: dataset.id, query: query.value });
  if (saved)
    notify(`Saved ${formatQuantity(saved.rows, nouns.one, nouns.many)} to ${saved.file}`, saved.notices);
}
</script>

<template>
  <div class="row tools">
    <NInput
      v-model:value="typed"
      class="search"
      size="small"
      :placeholder="searchesColumns ? 'Search any text' : 'Search id or name'"
      :input-props="{ 'aria-label': `Search ${nouns.many}` }"
      clearable
    >
      <template #prefix><Search :size="14" class="muted" /></template>
    </NInput>
    <PopoverPanel v-model:show="isAdding" label="Add filter" placement="bottom-start" :width="520">
      <template #trigger>
        <IconButton :icon="Filter" size="small">Add filter</IconButton>
      </template>
      <ConditionEditor :columns="testable" @add="add" />
    </PopoverPanel>
    <span class="muted grow count" role="status">{{
      total === undefined ? '' : formatQuantity(total, nouns.one, nouns.many)
    }}</span>
    <ColumnPicker
      :columns="columns"
      :shown="query.columns"
      @toggle="(key, on) => change({ shown: { ...state.shown, [key]: on } })"
    />
    <IconButton :icon="Download" size="small" :disabled="!total || headings.length === 0" @click="save">
      Export table…
    </IconButton>
  </div>
  <ConditionTags
    :model-value="query.where"
    :columns="testable"
    @update:model-value="change({ where: $event })"
  />
  <PagedTable
    class="table"
    :label="nouns.title"
    :columns="headings"
    :rows="fetchRows"
    :source="query"
    :page-size="pageSize"
    :empty="`No ${nouns.one} passes the search and the filters.`"
  >
    <template v-if="query.where.length > 0 || query.search || state.sort" #remedy>
      <NButton size="small" @click="change({ where: [], search: '', sort: undefined })"
        >Show all {{ nouns.many }}</NButton
      >
    </template>
    <template #vertex="{ row }">
      <button
        type="button"
        class="plain ellipsis cell link"
        :title="`Explore around ${row.name}`"
        @click="exploreVertex(dataset.id, row.id)"
      >
        {{ row.name }}
      </button>
    </template>
    <template #cell="{ row, column }">
      <span class="ellipsis cell" :title="column.numeric ? undefined : column.text(row)">{{
        column.text(row)
      }}</span>
    </template>
  </PagedTable>
</template>

<style scoped>
.tools .search {
  flex: 0 1 200px;
  min-width: 0;
}

.tools .count {
  flex: 1 0 auto;
}

.table {
  flex: none;
}

.cell {
  display: inline-block;
  max-width: 260px;
  vertical-align: bottom;
}

.link:hover {
  color: var(--accent);
}
</style>
