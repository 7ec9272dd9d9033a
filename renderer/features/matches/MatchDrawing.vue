<script setup lang="ts">
import { Download } from '@lucide/vue';
import { computed, ref, useTemplateRef } from 'vue';
import type { Point } from '../../../electron/common/charts/graph-layout.ts';
import { distinctLabelColours } from '../../../electron/common/charts/label-colours.ts';
import { MOST_COLOURS } from '../../../electron/common/charts/palette.ts';
import {
  layOutPattern,
  patternMarks,
  shorten,
  withLongestTexts,
} from '../../../electron/analyses/mining/pattern/marks.ts';
import { formatCount, formatQuantity } from '../../../electron/common/format.ts';
import type { GraphVertex } from '../../../electron/common/graphs/vertex-columns.ts';
import type { Pattern } from '../../../electron/analyses/mining/pattern/pattern.ts';
import ColourLegend from '../../components/ColourLegend.vue';
import ActionMenu from '../../components/controls/ActionMenu.vue';
import IconButton from '../../components/controls/IconButton.vue';
import { saveDrawing } from '../../components/graph/save-drawing.ts';
import ChipShape from '../../components/pattern/ChipShape.vue';
import EdgeShape from '../../components/pattern/EdgeShape.vue';
import { pictureFormats } from '../../components/picture-formats.ts';
import { useBox } from '../../components/use-box.ts';
import { useQuery } from '../../components/use-query.ts';
import { api } from '../../rpc.ts';
import { MOST_NEIGHBOURS, placeNames, placeNeighbourhood, VIEW } from './neighbourhood-layout.ts';

const { title, datasetId, pattern, match, label } = defineProps<{
  title: string;
  datasetId: string;
  pattern: Pattern;
  match: GraphVertex[];
  label?: string;
}>();

/** Past this, the names of the match's own vertices would cover each other, and the table has them. */
const MOST_NAMED_MEMBERS = 8;
const NEIGHBOUR_LETTERS = 14;

const { answer, failure, loading } = useQuery(
  () => ({ datasetId, vertices: match.map(({ code }) => code), limit: MOST_NEIGHBOURS, label }),
  (question) => api.mining.neighbourhood(question),
);
const pointedAt = ref<number>();
const shape = computed(() => layOutPattern(pattern));
const size = computed(() => pattern.vertices.length);

/** In a large window the vertices spread out and the text keeps its size, so that more of each name fits. */
const svg = useTemplateRef<SVGSVGElement>('svg');
const box = useBox(() => svg.value);
const spread = computed(() => {
  const { width, height } = box.value ?? VIEW;
  return Math.max(1, Math.min(width / VIEW.width, height / VIEW.height));
});
const middle = computed(() => (spread.value * VIEW.width) / 2);
const points = computed(() =>
  (answer.value ? placeNeighbourhood(answer.value, shape.value) : []).map(({ x, y }) => ({
    x: x * spread.value,
    y: y * spread.value,
  })),
);

const marks = computed(() => {
  const withoutVertexLabels = { ...pattern, vertices: pattern.vertices.map(({ name }) => ({ name })) };
  const crowded = size.value > MOST_NAMED_MEMBERS;
  const [drawn, radius] = crowded ? [withoutVertexLabels, 8] : [pattern, 11];
  return withLongestTexts(
    (letters) => patternMarks(drawn, points.value, { radius, named: true, letters }),
    100,
  );
});

const lines = computed(() => {
  const drawn = new Set(
    pattern.edges.flatMap(({ from, to, absent }) => (absent ? [] : [`${from} ${to}`, `${to} ${from}`])),
  );
  return answer
    .value!.edges.filter(([a, b]) => !drawn.has(`${a} ${b}`))
    .map(([a, b]) => {
      const [from, to] = [points.value[a]!, points.value[b]!];
      const kind = b < size.value ? 'extra' : a < size.value ? 'spoke' : 'outer';
      // An edge along one arc bows inwards, clear of the vertices between its ends.
      const bow =
        kind === 'outer' && from.x < middle.value === to.x < middle.value ? Math.abs(from.y - to.y) / 4 : 0;
      const control = {
        x: (from.x + to.x) / 2 + Math.sign(middle.value - from.x) * bow,
        y: (from.y + to.y) / 2,
      };
      return { ends: [a, b], kind, path: `M${from.x} ${from.y}Q${control.x} ${control.y} ${to.x} ${to.y}` };
    });
});

const captions = computed(() => {
  const places = placeNames(points.value.slice(0, size.value));
  return answer.value!.vertices.map(({ name }, at): Point & { text: string; anchor: string } => {
    const { x, y } = points.value[at]!;
    if (at >= size.value) {
      const left = x < middle.value;
      const text = shorten(name, Math.floor(NEIGHBOUR_LETTERS * spread.value));
      return { x: x + (left ? -9 : 9), y, text, anchor: left ? 'end' : 'start' };
    }
    const { letters, ...place } = places[at]!;
    return {
      ...place,
      text: size.value > MOST_NAMED_MEMBERS ? '' : shorten(name, letters),
      anchor: 'middle',
    };
  });
});

/** The match's own vertices come first, and so keep their labels' colours. */
const colours = computed(() =>
  distinctLabelColours(answer.value!.vertices.flatMap(({ label: tag }) => tag ?? [])),
);

/** A label that only repeats the name would give every vertex a colour of its own. */
function fillOf({ name, label: tag }: GraphVertex): string {
  return tag === undefined || tag === name ? 'var(--surface)' : colours.value.get(tag)!;
}

const swatches = computed(() => {
  const names = answer.value!.vertices.flatMap(({ name, label: tag }) => (tag === name ? [] : (tag ?? [])));
  const distinct = [...new Set(names)].sort(new Intl.Collator('en', { numeric: true }).compare);
  return distinct.length > MOST_COLOURS
    ? []
    : distinct.map((name) => ({ name, colour: colours.value.get(name)! }));
});

const save = (format: 'png' | 'svg'): Promise<void> => saveDrawing(svg.value!, title, format, swatches.value);

function describe(at: number): string {
  const { id, name, label: tag, degree } = answer.value!.vertices[at]!;
  const facts = [
    name,
    name !== id && `id ${id}`,
    tag !== undefined && tag !== name && `label ${tag}`,
    formatQuantity(degree, 'neighbour'),
  ];
  return facts.filter(Boolean).join(' · ');
}

const summary = computed(() => {
  if (!answer.value) return failure.value?.message ?? 'Loading…';
  const { vertices, neighbours, sampled } = answer.value;
  const shown = vertices.length - size.value;
  if (shown < neighbours) return `Sampled: ${shown} of its ${formatCount(neighbours)} neighbours are shown.`;
  if (sampled) return `All ${formatCount(neighbours)} neighbours, with a sample of the edges between them.`;
  return neighbours === 0 ? 'It has no neighbours.' : `With its ${formatQuantity(neighbours, 'neighbour')}.`;
});
</script>

<template>
  <figure class="card" aria-label="Match in its neighbourhood" :aria-busy="loading">
    <figcaption class="row">
      <h2 class="unbroken">{{ title }}</h2>
      <p class="muted grow ellipsis" :title="summary">{{ summary }}</p>
      <ActionMenu label="Save picture" placement="bottom-end" :options="pictureFormats" @select="save">
        <IconButton :icon="Download" size="tiny" label="Save picture" :disabled="!answer" />
      </ActionMenu>
    </figcaption>
    <svg v-if="answer" ref="svg" :viewBox="`0 0 ${spread * VIEW.width} ${spread * VIEW.height}`">
      <path
        v-for="{ ends, kind, path } in lines"
        :key="ends.join()"
        class="line"
        :class="[kind, { lit: ends.includes(pointedAt!) }]"
        :d="path"
      />
      <EdgeShape v-for="(mark, at) in marks.edges" :key="at" class="own" :mark="mark" />
      <g
        v-for="(vertex, at) in answer.vertices"
        :key="vertex.code"
        :class="at < size ? 'member' : 'neighbour'"
        role="img"
        :aria-label="describe(at)"
        @pointerenter="pointedAt = at"
        @pointerleave="pointedAt = undefined"
      >
        <ChipShape v-if="at < size" :chip="marks.vertices[at]!" />
        <circle v-else class="dot" :cx="points[at]!.x" :cy="points[at]!.y" r="4.5" :fill="fillOf(vertex)" />
        <text class="name" :x="captions[at]!.x" :y="captions[at]!.y" :text-anchor="captions[at]!.anchor">
          {{ captions[at]!.text }}
        </text>
      </g>
    </svg>
    <p v-if="answer" class="muted small ellipsis key">
      {{
        pointedAt !== undefined && answer.vertices[pointedAt]
          ? describe(pointedAt)
          : 'The pattern’s edges are blue. Point at a vertex for details.'
      }}
    </p>
    <ColourLegend
      v-if="answer && swatches.length > 0"
      class="labels"
      :legends="[{ title: 'Label', swatches }]"
    />
  </figure>
</template>

<style scoped>
figure.card {
  min-height: 200px;
  padding: 8px 14px 6px;
}

figure > svg {
  display: block;
  width: 100%;
  max-height: max(290px, 100vh - 415px);
  overflow: visible;
  cursor: default;
}

.line {
  fill: none;
  stroke: var(--muted);
}

.outer {
  stroke-opacity: 0.1;
}

.spoke {
  stroke-opacity: 0.35;
}

.extra {
  stroke-width: 1.8;
}

.line.lit {
  stroke: var(--text);
  stroke-opacity: 0.9;
}

.own {
  stroke-width: 2.5;
}

.own:not(.absent) {
  color: var(--accent);
}

.dot {
  stroke: var(--muted);
}

.name {
  fill: var(--muted);
  font-size: 12px;
  dominant-baseline: central;
  paint-order: stroke;
  stroke: var(--surface);
  stroke-width: 4;
  stroke-linejoin: round;
}

.member .name,
.neighbour:hover .name {
  fill: var(--text);
  font-weight: 600;
}

.key {
  text-align: center;
}

.labels {
  justify-content: center;
}
</style>
