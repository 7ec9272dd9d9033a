<script setup lang="ts">
import { ChevronDown, ChevronRight, Table2, Waypoints } from '@lucide/vue';
import { NVirtualList, type VirtualListInst } from 'naive-ui';
import { computed, reactive, ref, shallowRef, watch } from 'vue';
import { latestOfSearch } from '../../electron/analyses/recommenders/best/suggestion.ts';
import { actionsOn, type MenuAtPoint } from '../actions.ts';
import ContextMenu from '../components/ContextMenu.vue';
import RunStatus from '../components/RunStatus.vue';
import { useComparison } from '../features/compare-runs/store.ts';
import { useNavigation } from '../stores/navigation.ts';
import { useProject } from '../stores/project.ts';
import { sweepOf, treeRows, type TreeRow } from './tree-rows.ts';

const ROW_HEIGHT = 40;
const project = useProject();
const navigation = useNavigation();
const comparison = useComparison();
/** The datasets that are folded, and the sweeps and searches that are open. */
const turned = reactive(new Set<string>());
const list = ref<VirtualListInst>();
const menu = shallowRef<MenuAtPoint>();

const rows = computed(() =>
  project.datasets.flatMap((dataset) => treeRows(dataset, project.runsOf(dataset.id), turned)),
);
/** The last one picked of the models that a search tried. They all show the search. */
const entrant = shallowRef<TreeRow>();
/** A sweep's page is its comparison. */
const selectedKey = computed(() => {
  const { run, dataset, view } = navigation;
  const scope = view.kind === 'dataset' && view.tab === 'compare' && comparison.scopes.get(view.id);
  const inner = run && entrant.value?.parent === run.id ? entrant.value.key : scope;
  return rows.value.find(({ key }) => key === inner)?.key ?? (run ?? dataset)?.id;
});

watch(
  () => navigation.run?.id,
  () => {
    const { run } = navigation;
    if (!run) return;
    const group = sweepOf(run, project.run) ?? latestOfSearch(project.runsOf(run.datasetId))(run);
    turned.delete(run.datasetId);
    if (group.id !== run.id) turned.add(group.id);
  },
);
watch(selectedKey, (key) => key && list.value?.scrollTo({ key }), { flush: 'post' });

/** The tree lies inside the box that scrolls, so that the box needs no stop of its own for Tab. */
const tree = computed(() => ({
  role: 'tree',
  tabindex: 0,
  onKeydown: onKey,
  'aria-label': 'Datasets and runs',
  'aria-activedescendant': selectedKey.value && `row-${selectedKey.value}`,
}));

function select(row: TreeRow | undefined): void {
  if (!row) return;
  entrant.value = row.kind === 'entrant' ? row : undefined;
  if (row.kind === 'entrant') return navigation.show({ kind: 'run', id: row.parent! });
  if (row.kind === 'sweep') return comparison.show(row.datasetId, row.key);
  // From one run to the next the tab stays, which makes them easy to compare.
  const { view, run, dataset } = navigation;
  const keepsTab = view.kind === row.kind && selectedKey.value === (run ?? dataset)?.id;
  navigation.show({ kind: row.kind, id: row.key, tab: keepsTab ? view.tab : undefined });
}

/** A run's number is what tells it from its fellows, so a long name is cut before that. */
function partsOfName({ kind, level }: TreeRow, name: string): string[] {
  return kind === 'run' && level === 2 ? name.split(/(?= \d+$)/) : [name];
}

function toggle({ key }: TreeRow): void {
  if (!turned.delete(key)) turned.add(key);
}

function openMenu(event: MouseEvent, { record }: TreeRow): void {
  if (record) menu.value = { x: event.clientX, y: event.clientY, actions: actionsOn(record) };
}

function onKey(event: KeyboardEvent): unknown {
  if (menu.value) return;
  const at = rows.value.findIndex(({ key }) => key === selectedKey.value);
  const row = rows.value[at];
  const keys: Record<string, () => unknown> = {
    ArrowDown: () => select(rows.value[at + 1]),
    ArrowUp: () => select(rows.value[at - 1]),
    Home: () => select(rows.value[0]),
    End: () => select(rows.value.at(-1)),
    ArrowLeft: () => (row?.isOpen ? toggle(row) : select(rows.value.find(({ key }) => key === row?.parent))),
    ArrowRight: () => row?.isOpen === false && toggle(row),
  };
  const act =
    keys[event.key] ?? (row?.record && actionsOn(row.record).find(({ key }) => key === event.key)?.perform);
  if (act) event.preventDefault();
  return act?.();
}
</script>

<template>
  <div class="tree">
    <NVirtualList ref="list" :visible-items-props="tree" :items="rows" :item-size="ROW_HEIGHT">
      <template #default="{ item }: { item: TreeRow }">
        <div
          v-for="{ name, about, figure } in [item.texts()]"
          :id="`row-${item.key}`"
          :key="`${item.key} ${name}`"
          class="row item"
          :class="[
            item.kind,
            { nested: item.level > 2, group: item.level === 2 && item.isOpen !== undefined },
          ]"
          :style="{ height: `${ROW_HEIGHT}px` }"
          role="treeitem"
          :aria-level="item.level"
          :aria-selected="item.key === selectedKey"
          :aria-expanded="item.isOpen"
          @click="select(item)"
          @contextmenu.prevent="openMenu($event, item)"
        >
          <component
            :is="item.isOpen ? ChevronDown : ChevronRight"
            v-if="item.kind === 'dataset' || item.isOpen !== undefined"
            :size="14"
            class="muted fold"
            :class="{ unneeded: item.isOpen === undefined }"
            @click.stop="toggle(item)"
          />
          <RunStatus v-if="item.status" :status="item.status" icon-only />
          <component
            :is="project.dataset(item.key)?.kind === 'graph' ? Waypoints : Table2"
            v-else-if="item.kind === 'dataset'"
            :size="15"
            class="muted"
          />
          <span class="row name" :title="name">
            <span
              v-for="(part, at) in partsOfName(item, name)"
              :key="at"
              :class="at ? 'number' : 'ellipsis'"
              >{{ part }}</span
            >
          </span>
          <span v-if="figure" class="muted ellipsis figure">{{ figure }}</span>
          <span class="muted ellipsis about" :title="about">{{ about }}</span>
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
  padding-left: 35px;
}

.item.group {
  padding-left: 15px;
}

.item.nested {
  padding-left: 47px;
}

.dataset {
  font-weight: 600;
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

.entrant .name {
  padding-left: 20px;
}

:is(.dataset, .group) .about {
  padding-left: 41px;
}

.figure {
  max-width: 50%;
  font-size: 11.5px;
}
</style>
