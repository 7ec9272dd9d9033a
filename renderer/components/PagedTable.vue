<script setup lang="ts" generic="Row">
import { ArrowDown, ArrowUp } from '@lucide/vue';
import { NAlert } from 'naive-ui';
import { computed, ref, watch } from 'vue';
import { formatCount } from '../../electron/common/format.ts';
import PageTurner from './controls/PageTurner.vue';
import { vScrollable } from './controls/scrollable.ts';
import { useQuery } from './use-query.ts';

export interface Column<Row> {
  title: string;
  /** Shown unless the column's slot draws something for the row. */
  text(row: Row): string;
  /** The name of that slot; `cell` by default. */
  slot?: string;
  numeric?: boolean;
  /** It stays in sight while the others scroll. */
  pinned?: boolean;
  help?: string;
  /** Makes the heading a button. */
  sort?(): void;
  /** Says that the rows are in this column's order. The caller sorts them. */
  sorted?: 'ascending' | 'descending';
}

const {
  columns,
  rows,
  source,
  pageSize = 25,
  empty = 'There are no rows.',
} = defineProps<{
  label: string;
  columns: Column<Row>[];
  /** All the rows, or a function that fetches a page of them. */
  rows:
    Row[] | ((start: number, count: number, signal: AbortSignal) => Promise<{ rows: Row[]; total: number }>);
  /** Plain data that says what the function fetches: when it changes, the table starts again. */
  source?: unknown;
  pageSize?: number;
  empty?: string;
  /** The position of the highlighted row, among all the rows. */
  selected?: number;
  /** Listening to `pick` makes the rows clickable. */
  onPick?: (row: Row, position: number) => unknown;
}>();

const arrows = { ascending: ArrowUp, descending: ArrowDown };

const page = ref(1);
const start = computed(() => (page.value - 1) * pageSize);
watch(
  () => JSON.stringify(source),
  () => (page.value = 1),
);

const { answer, failure, loading } = useQuery(
  () => [start.value, pageSize, source] as const,
  async ([first, count], signal) =>
    Array.isArray(rows) ? undefined : { first, ...(await rows(first, count, signal)) },
);
const shown = computed(() =>
  Array.isArray(rows)
    ? { first: start.value, rows: rows.slice(start.value, start.value + pageSize), total: rows.length }
    : answer.value,
);
const pageCount = computed(() => Math.max(1, Math.ceil((shown.value?.total ?? 0) / pageSize)));
watch(pageCount, (count) => (page.value = Math.min(page.value, count)));

function focus(row: Element | null): void {
  if (row instanceof HTMLElement) row.focus();
}
</script>

<template>
  <NAlert v-if="failure" type="error">
    {{ failure.message }}
    <div v-if="$slots.remedy" class="remedy"><slot name="remedy" /></div>
  </NAlert>
  <div v-else class="card flush" :aria-busy="loading">
    <div v-scrollable class="scroller">
      <table :aria-label="label">
        <thead>
          <tr>
            <th
              v-for="(column, at) in columns"
              :key="at"
              :class="{ numeric: column.numeric, pinned: column.pinned }"
              :aria-sort="column.sorted"
            >
              <button v-if="column.sort" type="button" class="plain heading" @click="column.sort()">
                <span class="ellipsis" :title="column.help ?? column.title">{{ column.title }}</span>
                <component :is="arrows[column.sorted]" v-if="column.sorted" :size="13" />
              </button>
              <template v-else>{{ column.title }}</template>
            </th>
          </tr>
        </thead>
        <tbody v-if="shown">
          <tr
            v-for="(row, offset) in shown.rows"
            :key="offset"
            :class="{ pickable: onPick, selected: selected === shown.first + offset }"
            :tabindex="onPick && (offset === 0 ? 0 : -1)"
            @click="onPick?.(row, shown.first + offset)"
            @keydown.enter.self="onPick?.(row, shown.first + offset)"
            @keydown.down.self.prevent="focus(($event.target as Element).nextElementSibling)"
            @keydown.up.self.prevent="focus(($event.target as Element).previousElementSibling)"
          >
            <td
              v-for="(column, at) in columns"
              :key="at"
              :class="{ numeric: column.numeric, pinned: column.pinned }"
            >
              <slot :name="column.slot ?? 'cell'" :row="row" :column="column">{{ column.text(row) }}</slot>
            </td>
          </tr>
        </tbody>
      </table>
    </div>
    <div v-if="!shown?.total" class="nothing">
      <p class="muted">{{ shown ? empty : 'Loading…' }}</p>
      <div v-if="shown && $slots.remedy" class="remedy"><slot name="remedy" /></div>
    </div>
    <footer v-else-if="pageCount > 1" class="row">
      <span class="muted grow">
        {{ formatCount(shown.first + 1) }}–{{ formatCount(shown.first + shown.rows.length) }} of
        {{ formatCount(shown.total) }}
      </span>
      <PageTurner v-model="page" :count="pageCount" />
    </footer>
  </div>
</template>

<style scoped>
th,
td,
footer {
  padding: 5px 16px;
}

th {
  color: var(--muted);
  font-weight: 500;
  white-space: nowrap;
}

td,
footer,
.nothing {
  border-top: 1px solid var(--border);
}

td {
  overflow-wrap: break-word;
}

.numeric {
  white-space: nowrap;
  text-align: right;
}

.pinned {
  position: sticky;
  left: 0;
  background: var(--surface);
}

.heading {
  display: inline-flex;
  align-items: center;
  gap: 3px;
  max-width: 240px;
  vertical-align: top;
}

.heading:hover,
[aria-sort] .heading {
  color: var(--text);
}

[aria-busy='true'] tbody {
  opacity: 0.5;
  transition: opacity 0.1s 0.2s;
}

.pickable {
  cursor: pointer;
}

.pickable:hover,
.selected {
  background: color-mix(in srgb, var(--accent) 10%, transparent);
}

.nothing {
  padding: 24px;
  text-align: center;
}

.remedy {
  margin-top: 10px;
}

@media (width < 1100px) {
  th,
  td,
  footer {
    padding-inline: 10px;
  }
}
</style>
