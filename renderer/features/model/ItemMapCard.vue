<script setup lang="ts">
import { Maximize } from '@lucide/vue';
import { DataZoomInsideComponent } from 'echarts/components';
import { use } from 'echarts/core';
import { computed, onScopeDispose, ref, shallowRef, watch } from 'vue';
import { MOST_COLOURS, palettes, type Palette } from '../../../electron/common/charts/palette.ts';
import type {
  Facet,
  ItemMap,
  MapPoint,
  Named,
  SimilarItems,
} from '../../../electron/analyses/recommenders/questions/answers.ts';
import ChartCard, { type Move } from '../../components/ChartCard.vue';
import IconButton from '../../components/controls/IconButton.vue';
import SelectBox from '../../components/controls/SelectBox.vue';
import DeferredPart from '../../components/DeferredPart.vue';
import { palette } from '../../theme.ts';
import { mapChart, REACH, wholeView, type MapChart, type MapView } from './map-chart.ts';
import { groupsByNumber, groupsByValue, valuesByUse, type ColourGroup } from './map-colours.ts';

use([DataZoomInsideComponent]);

const BY_RATINGS = -1;
/** Labels are chosen again once the wheel has rested this long. */
const SETTLE_MS = 200;
/** How far the view reaches on each side of an item that was searched for. */
const CLOSE_UP = 0.3;

const { map, facets, similar, counted } = defineProps<{
  /** What an item's training entries are called. */
  counted: string;
  map: ItemMap;
  facets: Facet[];
  similar?: SimilarItems;
  height: number;
}>();
const emit = defineEmits<{ pick: [item: Named] }>();

const colourBy = ref(facets.length > 0 ? 0 : BY_RATINGS);
const colourings = [
  ...facets.map(({ name }, value) => ({ label: name, value })),
  { label: 'Popularity', value: BY_RATINGS },
];
const facet = computed(() => facets[colourBy.value]);
const values = computed(() =>
  facet.value?.type === 'text' ? valuesByUse(map.points, colourBy.value) : undefined,
);
const chosen = ref<string[]>([]);
watch(colourBy, () => (chosen.value = values.value?.slice(0, MOST_COLOURS) ?? []), { immediate: true });

function groupsIn(colours: Palette): ColourGroup[] {
  const at = colourBy.value;
  if (values.value) return groupsByValue(map.points, at, chosen.value, colours);
  if (at === BY_RATINGS) return groupsByNumber(map.points, ({ ratings }) => ratings, colours, `${counted}s`);
  return groupsByNumber(map.points, (point) => point.facets[at] as number, colours);
}
const groups = computed(() => groupsIn(palette.value));

const pointsById = computed(() => new Map(map.points.map((point) => [point.id, point])));
const near = computed(() => similar?.items.flatMap(({ id }) => pointsById.value.get(id) ?? []) ?? []);
const selected = computed(() => similar && pointsById.value.get(similar.item.id));

const view = shallowRef(wholeView);
let settling: ReturnType<typeof setTimeout> | undefined;
let moved: MapView | undefined;
onScopeDispose(() => clearTimeout(settling));

function show(next: MapView): void {
  clearTimeout(settling);
  moved = undefined;
  view.value = next;
}

function steer({ right = 0, down = 0, zoom = 0 }: Move): void {
  const along = ([from, to]: [number, number], step: number): [number, number] => {
    const half = Math.min(REACH, (to - from) / 2 / 1.5 ** zoom);
    const middle = Math.min(REACH - half, Math.max(half - REACH, (from + to) / 2 + (step * half) / 2));
    return [middle - half, middle + half];
  };
  show({ x: along(view.value.x, right), y: along(view.value.y, -down) });
}

function onZoom(event: unknown): void {
  const { batch } = event as { batch: { dataZoomId: 'x' | 'y'; start: number; end: number }[] };
  const next = (moved = { ...(moved ?? view.value) });
  for (const { dataZoomId, start, end } of batch)
    next[dataZoomId] = [(start / 50 - 1) * REACH, (end / 50 - 1) * REACH];
  clearTimeout(settling);
  settling = setTimeout(() => show(next), SETTLE_MS);
}

let clicked: MapPoint | undefined;
function onClick(point: MapPoint): void {
  emit('pick', (clicked = point));
}

// An item that is not in the sample is looked for where the one most like it lies.
watch(
  () => selected.value ?? near.value[0],
  (centre) => {
    if (!centre || centre === clicked) return;
    const around = (at: number): [number, number] => {
      const from = Math.max(-REACH, Math.min(at - CLOSE_UP, REACH - 2 * CLOSE_UP));
      return [from, from + 2 * CLOSE_UP];
    };
    show({ x: around(centre.x), y: around(centre.y) });
  },
  { immediate: true },
);

function chartIn(colours: Palette, coloured = groupsIn(colours)): MapChart {
  return mapChart({
    counted,
    map,
    groups: coloured,
    view: view.value,
    selected: selected.value,
    similar: near.value,
    palette: colours,
  });
}
const spec = computed(() => chartIn(palette.value, groups.value));
</script>

<template>
  <div class="stack tight">
    <ChartCard
      :spec="spec"
      :in-light="() => chartIn(palettes.light)"
      :height="height"
      exact
      canvas
      @zoom="onZoom"
      @move="steer"
      @pick="onClick(spec.pointAt($event))"
    >
      <template #controls>
        <IconButton
          :icon="Maximize"
          label="Show the whole map"
          :disabled="view === wholeView"
          @click="show(wholeView)"
        />
      </template>
    </ChartCard>
    <div class="row colouring">
      <DeferredPart>
        <span class="muted unbroken">Colour by</span>
        <SelectBox
          v-model:value="colourBy"
          :width="130"
          size="small"
          label="Colour by"
          :options="colourings"
          :consistent-menu-width="false"
        />
        <SelectBox
          v-if="values"
          v-model:value="chosen"
          class="grow"
          size="small"
          label="Coloured values"
          placeholder="Choose values to colour"
          :options="
            values.map((value) => ({
              value,
              label: value,
              disabled: chosen.length === MOST_COLOURS && !chosen.includes(value),
            }))
          "
          max-tag-count="responsive"
          multiple
          filterable
          clearable
        />
        <span v-else class="grow" />
        <slot />
      </DeferredPart>
    </div>
    <p class="muted small">
      Alike items lie together. Scroll or press + and − to zoom; drag or use the arrows to move.
      <template v-if="facet?.type === 'text' && facet.multiValued"
        >Of several values, the rarest shows.</template
      >
      <template v-if="similar && !selected && near.length > 0">
        The chosen item is not in this sample; rings mark those like it.</template
      >
    </p>
  </div>
</template>

<style scoped>
.colouring {
  min-height: 26px;
}
</style>
