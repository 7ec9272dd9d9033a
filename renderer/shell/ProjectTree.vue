<script setup lang="ts">
import { ChevronDown, ChevronRight, Table2, Waypoints } from '@lucide/vue';
import { NVirtualList, type VirtualListInst } from 'naive-ui';
import { computed, reactive, ref, shallowRef, watch } from 'vue';
import type { DatasetRecord } from '../../electron/common/dataset.ts';
import type { RunRecord } from '../../electron/common/run.ts';
import { actionsOn, type MenuAtPoint } from '../actions.ts';
import { headlineOf, titleOf } from '../../electron/analyses/results.ts';
import ContextMenu from '../components/ContextMenu.vue';
import RunStatus from '../components/RunStatus.vue';
import { useNavigation } from '../stores/navigation.ts';
import { useProject } from '../stores/project.ts';
import { describeSize } from '../../electron/common/datasets/describe-size.ts';

type Row = { key: string } & (
  { kind: 'dataset'; record: DatasetRecord } | { kind: 'run'; record: RunRecord }
);

const ROW_HEIGHT = 40;
const project = useProject();
const navigation = useNavigation();
const folded = reactive(new Set<string>());
const list = ref<VirtualListInst>();
const menu = shallowRef<MenuAtPoint>();

const rows = computed(() =>
  project.datasets.flatMap((dataset): Row[] => {
    const runs = folded.has(dataset.id) ? [] : project.runsOf(dataset.id).toReversed();
    return [
      { key: dataset.id, kind: 'dataset', record: dataset },
      ...runs.map((run): Row => ({ key: run.id, kind: 'run', record: run })),
    ];
  }),
);
const selectedKey = computed(() => (navigation.run ?? navigation.dataset)?.id);

watch(selectedKey, () => navigation.run && folded.delete(navigation.run.datasetId));
watch(selectedKey, (key) => key && list.value?.scrollTo({ key }), { flush: 'post' });

/** The tree lies inside the box that scrolls, so that the box needs no stop of its own for Tab. */
const tree = computed(() => ({
  role: 'tree',
  tabindex: 0,
  onKeydown: onKey,
  'aria-label': 'Datasets and runs',
  'aria-activedescendant': selectedKey.value && `row-${selectedKey.value}`,
}));

function select(row: Row | undefined): void {
  if (!row) return;
  // From one run to the next the tab stays, which makes them easy to compare.
  const { view } = navigation;
  navigation.show({ kind: row.kind, id: row.key, tab: view.kind === row.kind ? view.tab : undefined });
}

/** A run's number is what tells it from its fellows, so a long name is cut before that. */
function partsOfName({ kind, record }: Row): string[] {
  return kind === 'run' ? record.name.split(/(?= \d+$)/) : [record.name];
}

function toggle(id: string): void {
  if (!folded.delete(id)) folded.add(id);
}

function openMenu(event: MouseEvent, { record }: Row): void {
  menu.value = { x: event.clientX, y: event.clientY, actions: actionsOn(record) };
}

function onKey(event: KeyboardEvent): unknown {
  if (menu.value) return;
  const at = rows.value.findIndex(({ key }) => key === selectedKey.value);
  const { dataset, run } = navigation;
  const subject = run ?? dataset;
  const keys: Record<string, () => unknown> = {
    ArrowDown: () => select(rows.value[at + 1]),
    ArrowUp: () => select(rows.value[at - 1]),
    Home: () => select(rows.value[0]),
    End: () => select(rows.value.at(-1)),
    ArrowLeft: () =>
      dataset && (run ? navigation.show({ kind: 'dataset', id: dataset.id }) : folded.add(dataset.id)),
    ArrowRight: () => dataset && folded.delete(dataset.id),
  };
  const act =
    keys[event.key] ?? (subject && actionsOn(subject).find(({ key }) => key === event.key)?.perform);
  if (act) event.preventDefault();
  return act?.();
}
</script>

<template>
  <div class="tree">
    <NVirtualList ref="list" :visible-items-props="tree" :items="rows" :item-size="ROW_HEIGHT">
      <template #default="{ item }: { item: Row }">
        <div
          :id="`row-${item.key}`"
          :key="item.key"
          class="row item"
          :class="item.kind"
          :style="{ height: `${ROW_HEIGHT}px` }"
          role="treeitem"
          :aria-level="item.kind === 'dataset' ? 1 : 2"
          :aria-selected="item.key === selectedKey"
          :aria-expanded="item.kind === 'dataset' ? !folded.has(item.key) : undefined"
          @click="select(item)"
          @contextmenu.prevent="openMenu($event, item)"
        >
          <template v-if="item.kind === 'dataset'">
            <component
              :is="folded.has(item.key) ? ChevronRight : ChevronDown"
              :size="14"
              class="muted"
              :class="{ unneeded: project.runsOf(item.key).length === 0 }"
              @click.stop="toggle(item.key)"
            />
            <component :is="item.record.kind === 'graph' ? Waypoints : Table2" :size="15" class="muted" />
          </template>
          <RunStatus v-else :status="item.record.status" icon-only />
          <span class="row name" :title="item.record.name">
            <span v-for="(part, at) in partsOfName(item)" :key="at" :class="at ? 'number' : 'ellipsis'">{{
              part
            }}</span>
          </span>
          <span v-if="item.kind === 'run'" class="muted ellipsis figure">{{ headlineOf(item.record) }}</span>
          <span v-else-if="folded.has(item.key)" class="muted figure">{{
            project.runsOf(item.key).length
          }}</span>
          <span class="muted ellipsis about">{{
            item.kind === 'run' ? titleOf(item.record) : describeSize(item.record)
          }}</span>
        </div>
      </template>
    </NVirtualList>
    <ContextMenu v-model="menu" placement="bottom-start" />
  </div>
</template>

<style scoped>
.tree {
  flex: 1;
  min-height: 0;
}

.item.row {
  flex-wrap: wrap;
  align-content: center;
  gap: 0 6px;
  line-height: 1.3;
  margin: 0 8px;
  padding: 0 8px 0 4px;
  border-radius: 5px;
  cursor: default;
}

.item.run {
  padding-left: 25px;
}

.dataset {
  font-weight: 500;
}

.item:hover {
  background: color-mix(in srgb, var(--text) 6%, transparent);
}

.item[aria-selected='true'] {
  background: color-mix(in srgb, var(--accent) 15%, transparent);
}

.tree:has(:focus-visible) .item[aria-selected='true'] {
  box-shadow: inset 0 0 0 2px var(--accent);
}

.tree :deep([role='tree']:has([aria-selected='true'])) {
  outline: none;
}

.unneeded {
  visibility: hidden;
}

.name {
  flex: 1 1 0;
  gap: 0;
  min-width: 0;
}

.number {
  white-space: pre;
}

.about {
  flex-basis: 100%;
  padding-left: 20px;
  font-size: 11.5px;
  font-weight: 400;
}

.dataset .about {
  padding-left: 41px;
}

.figure {
  max-width: 50%;
  font-size: 11.5px;
}
</style>
