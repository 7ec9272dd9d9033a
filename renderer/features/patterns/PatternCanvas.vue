<script setup lang="ts">
import { computed, nextTick, shallowRef, useId, useTemplateRef, watch } from 'vue';
import { distance, distanceToSegment, type Point } from '../../../electron/common/charts/graph-layout.ts';
import { patternMarks, withLongestTexts } from '../../../electron/analyses/mining/pattern/marks.ts';
import { findPatternProblem } from '../../../electron/analyses/mining/pattern/check.ts';
import { edgeName } from '../../../electron/analyses/mining/pattern/conditions.ts';
import { MAX_LABELLED_VERTICES } from '../../../electron/analyses/mining/pattern/pattern.ts';
import ChipShape from '../../components/pattern/ChipShape.vue';
import EdgeShape from '../../components/pattern/EdgeShape.vue';
import { actionOfKey } from './canvas-keys.ts';
import type { Editor } from './editor.ts';
import { CANVAS, describePart, isFull, moveVertex, withinCanvas, type Part } from './sketch.ts';

/** `numbered` shows what conditions call each edge. */
const { editor, tool, numbered } = defineProps<{
  editor: Editor;
  tool: 'draw' | 'move';
  numbered?: boolean;
}>();
const emit = defineEmits<{ label: [] }>();

const REACH = 6;

const svg = useTemplateRef('svg');
const hintId = useId();
const radius = computed(() => (editor.sketch.points.length > 12 ? 10 : 14));
const marks = computed(() => {
  const { pattern, points } = editor.sketch;
  return withLongestTexts(
    (letters) => patternMarks(pattern, points, { radius: radius.value, named: true, letters }),
    CANVAS.width / 3,
  );
});
/** Each stands where a label would, or above the label. */
const numbers = computed(() => {
  const { pattern, points } = editor.sketch;
  const edges = numbered ? pattern.edges.map((edge) => ({ ...edge, label: '' })) : [];
  return patternMarks({ ...pattern, edges }, points, { radius: radius.value, letters: 1 }).edges.map(
    ({ label }, at) => ({
      x: label!.x,
      y: label!.y - (pattern.edges[at]!.label === undefined ? 0 : 15),
    }),
  );
});
const fault = computed(() => findPatternProblem(editor.sketch.pattern));

/** The vertex that the pointer has hold of. */
const held = shallowRef<{ at: number; moves: boolean }>();
const pointer = shallowRef<Point>();
/** The vertex at which an edge was begun from the keyboard. */
const begun = shallowRef<number>();
const byKeyboard = shallowRef(false);

function letGo(): void {
  begun.value = held.value = undefined;
}
watch(() => editor.sketch.pattern, letGo);

const source = computed(() => (held.value?.moves === false ? held.value.at : begun.value));
const target = computed(() => {
  if (held.value) return held.value.moves || !pointer.value ? -1 : vertexAt(pointer.value);
  return begun.value !== undefined && editor.selected?.kind === 'vertex' ? editor.selected.at : -1;
});
const band = computed(() => {
  const { points } = editor.sketch;
  const [from, to] = [points[source.value ?? -1], points[target.value] ?? (held.value && pointer.value)];
  return from && to && { x1: from.x, y1: from.y, x2: to.x, y2: to.y };
});

const hint = computed(() => {
  if (editor.sketch.behind) return 'The drawing will follow when the text can be drawn.';
  if (begun.value !== undefined) return 'Tab to another vertex and press Enter to join them. Esc cancels.';
  if (byKeyboard.value) {
    if (editor.selected?.kind === 'edge') return 'D direction · A absent · L label · Delete removes';
    return editor.selected
      ? 'Enter begins an edge · N adds a neighbour · Arrows move · L label · Delete removes'
      : 'N adds a vertex · Tab goes through the vertices and edges';
  }
  if (tool === 'move') return 'Drag a vertex to move it.';
  if (isFull(editor.sketch)) return `A pattern has ${MAX_LABELLED_VERTICES} vertices at most.`;
  return 'Click for a vertex · Drag from it for an edge · Shift-drag to move it';
});

function isSelected(kind: Part['kind'], at: number): boolean {
  return editor.selected?.kind === kind && editor.selected.at === at;
}

function pointOf({ clientX, clientY }: PointerEvent): Point {
  return withinCanvas(new DOMPoint(clientX, clientY).matrixTransform(svg.value!.getScreenCTM()!.inverse()));
}

function vertexAt(point: Point): number {
  return marks.value.vertices.findLastIndex(({ x, y, width, radius: round }) => {
    const half = width / 2 - round;
    return distanceToSegment(point, { x: x - half, y }, { x: x + half, y }) <= round + REACH;
  });
}

/** The focus follows the selection, and stays in the canvas when the focused part is removed. */
async function focusSelected(): Promise<void> {
  await nextTick();
  (svg.value?.querySelector<SVGElement>('.selected') ?? svg.value)?.focus({ preventScroll: true });
}

// Undo may take away the part that has the focus.
watch(
  () => editor.sketch.pattern,
  () => svg.value?.contains(document.activeElement) && focusSelected(),
);

function press(event: PointerEvent, part?: Part): void {
  if (event.button !== 0) return;
  event.preventDefault();
  byKeyboard.value = false;
  begun.value = undefined;
  const point = (pointer.value = pointOf(event));
  const near = vertexAt(point);
  const pressed = part?.kind === 'vertex' || near < 0 ? part : { kind: 'vertex' as const, at: near };
  if (!pressed && tool === 'draw') editor.addVertex(point);
  else editor.select(pressed);
  // After the watcher above, so that a new vertex can be dragged from at once.
  void focusSelected().then(() => {
    if (editor.selected?.kind !== 'vertex') return;
    held.value = { at: editor.selected.at, moves: tool === 'move' || event.shiftKey };
  });
  svg.value!.setPointerCapture(event.pointerId);
}

function drag(event: PointerEvent): void {
  if (!held.value) return;
  pointer.value = pointOf(event);
  if (held.value.moves) editor.apply(moveVertex(editor.sketch, held.value.at, pointer.value), held.value);
}

function release(event: PointerEvent): void {
  const hold = held.value;
  held.value = undefined;
  if (!hold || hold.moves) return;
  const point = pointOf(event);
  const to = vertexAt(point);
  if (to >= 0 && to !== hold.at) editor.connect(hold.at, to);
  else if (to < 0 && distance(point, editor.sketch.points[hold.at]!) > 3 * radius.value)
    editor.addVertex(point, hold.at);
  void focusSelected();
}

function keyDown(event: KeyboardEvent): void {
  const action = actionOfKey(event, { editor, begun, letGo, askForLabel: () => emit('label') });
  if (!action) return;
  event.preventDefault();
  byKeyboard.value = true;
  action();
  if (event.key.toLowerCase() !== 'l') void focusSelected();
}

defineExpose({ focus: focusSelected });
</script>

<template>
  <div class="board">
    <svg
      ref="svg"
      :viewBox="`0 0 ${CANVAS.width} ${CANVAS.height}`"
      :class="[tool, { behind: editor.sketch.behind }]"
      role="application"
      aria-label="Pattern canvas"
      :aria-describedby="hintId"
      tabindex="0"
      @focus="editor.select()"
      @pointerdown="press($event)"
      @pointermove="drag"
      @pointerup="release"
      @pointercancel="held = undefined"
      @keydown="keyDown"
      @keyup.tab="byKeyboard = true"
      @pointerenter="byKeyboard = false"
    >
      <text v-if="marks.vertices.length === 0" class="invitation" x="50%" y="50%">
        Click here to place a first vertex
      </text>
      <line v-if="band" v-bind="band" class="band" />
      <g
        v-for="(mark, at) in marks.edges"
        :key="`edge ${at}`"
        class="part edge"
        :class="{ selected: isSelected('edge', at), faulty: fault?.edge === at }"
        role="button"
        tabindex="0"
        :aria-label="describePart(editor.sketch.pattern, { kind: 'edge', at })"
        @focus="editor.select({ kind: 'edge', at })"
        @pointerdown.stop="press($event, { kind: 'edge', at })"
      >
        <path class="halo" :d="mark.line" />
        <EdgeShape :mark="mark" />
        <text v-if="numbered" v-bind="numbers[at]" class="number">{{ edgeName(at) }}</text>
      </g>
      <g
        v-for="(mark, at) in marks.vertices"
        :key="at"
        class="part vertex"
        :class="{
          selected: isSelected('vertex', at),
          faulty: fault?.vertex === at && marks.vertices.length > 1,
          joining: at === source || at === target,
        }"
        role="button"
        tabindex="0"
        :aria-label="describePart(editor.sketch.pattern, { kind: 'vertex', at })"
        @focus="editor.select({ kind: 'vertex', at })"
        @pointerdown.stop="press($event, { kind: 'vertex', at })"
      >
        <ChipShape :chip="mark" halo />
      </g>
    </svg>
    <p :id="hintId" class="muted small ellipsis hint" aria-live="polite">{{ hint }}</p>
  </div>
</template>

<style scoped>
.board {
  background: var(--background);
}

svg {
  display: block;
  width: 100%;
  max-height: max(220px, 100vh - 494px);
  color: var(--muted);
  stroke-width: 2;
  touch-action: none;
  user-select: none;
}

svg.draw {
  cursor: crosshair;
}

svg.behind {
  opacity: 0.35;
}

.part {
  outline: none;
  cursor: pointer;
}

.move .vertex {
  cursor: move;
}

.part :deep(.halo) {
  fill: none;
  stroke: var(--accent);
  stroke-opacity: 0;
  stroke-width: 12;
  stroke-linecap: round;
}

.part:hover :deep(.halo) {
  stroke-opacity: 0.15;
}

.part:is(.selected, .joining, .faulty) :deep(.halo) {
  stroke-opacity: 0.35;
}

.part.faulty:not(.selected) :deep(.halo) {
  stroke: var(--danger);
}

.band {
  stroke: var(--accent);
  stroke-dasharray: 2 4;
  stroke-linecap: round;
}

.number {
  fill: var(--text);
  font-size: 12px;
  text-anchor: middle;
  dominant-baseline: central;
  paint-order: stroke;
  stroke: var(--background);
  stroke-width: 6;
}

.invitation {
  fill: var(--muted);
  font-size: 14px;
  text-anchor: middle;
}

.hint {
  padding: 0 10px 4px;
  text-align: center;
}
</style>
