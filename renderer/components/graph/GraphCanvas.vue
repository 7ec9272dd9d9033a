<script setup lang="ts">
// The one canvas for graphs. Vertices go in and out by their codes.
import { MonitorX } from '@lucide/vue';
import { NButton } from 'naive-ui';
import { computed, onMounted, onUnmounted, ref, shallowRef, useTemplateRef, watch } from 'vue';
import { Camera } from '../../../electron/common/pictures/camera.ts';
import type { Scene, View } from '../../../electron/common/pictures/scene.ts';
import { palette } from '../../theme.ts';
import EmptyState from '../EmptyState.vue';
import { edgeAt, neighboursOf, vertexAt, type Frame } from './overlay.ts';
import { Painter, type Change } from './painter.ts';
import { graphics } from './webgl.ts';

const DRAG_FROM_PIXELS = 4;
const KEY_STEP = 60;

const props = defineProps<{
  scene: Scene;
  label: string;
  /** When this changes, the whole picture is brought into view again. */
  subject: string;
  selected?: number;
  edge?: number[];
  labels?: number;
  /** All but the selected vertex's neighbourhood is dimmed. */
  spotlight?: boolean;
  /** Listening to `place` lets vertices be dragged. */
  onPlace?: (code: number, x: number, y: number) => unknown;
}>();
const emit = defineEmits<{
  select: [code: number | undefined, byClick?: boolean];
  selectEdge: [ends: number[]];
  open: [code: number];
}>();

const [host, layer, overlay] = [useTemplateRef('host'), useTemplateRef('layer'), useTemplateRef('overlay')];
const problem = ref<'none' | 'lost' | undefined>(graphics() === 'none' ? 'none' : undefined);
const attempt = ref(0);
const isBusy = ref(true);
const hovered = ref(-1);
/** The scene, with a dragged vertex where the pointer has it. */
const shown = shallowRef(props.scene);
const camera = new Camera();
/** Until the user moves the camera, it keeps everything in view. */
let isFitted = true;
let drag: { vertex: number; x: number; y: number; hasMoved: boolean } | undefined;
let painter: Painter | undefined;

const placeOf = (code = -1): number => props.scene.codes.indexOf(code);
const selected = computed(() => placeOf(props.selected));
const edge = computed(() => props.edge?.map(placeOf));
const near = computed(() => {
  const of = hovered.value < 0 && props.spotlight ? selected.value : hovered.value;
  return of < 0 ? undefined : { of, others: neighboursOf(props.scene, of) };
});

function frameNow(): Frame {
  if (isFitted) camera.fit(shown.value);
  return {
    scene: shown.value,
    camera,
    palette: palette.value,
    selected: selected.value,
    hovered: hovered.value,
    near: near.value,
    edge: edge.value?.includes(-1) ? undefined : edge.value,
    labels: props.labels,
  };
}

function redraw(change: Change): void {
  isBusy.value ||= change !== 'overlay';
  painter?.redraw(change);
}

function moveCamera(move: () => void): void {
  isFitted = false;
  move();
  redraw('moving');
}

function fit(): void {
  isFitted = true;
  redraw('still');
}

const zoomBy = (factor: number, x?: number, y?: number): void =>
  moveCamera(() => camera.zoomBy(factor, shown.value, x, y));
const under = ({ offsetX, offsetY }: MouseEvent): number => vertexAt(shown.value, camera, offsetX, offsetY);

/** Brings a vertex to the middle, if it is out of view. */
function reveal(at: number): void {
  const { x, y, width, height } = camera.view;
  const [ownX, ownY] = shown.value.positions.subarray(2 * at, 2 * at + 2);
  if (isFitted || (Math.abs(ownX! - x) < width / 2 && Math.abs(ownY! - y) < height / 2)) return;
  moveCamera(() => Object.assign(camera, { x: ownX, y: ownY }));
}

function press(event: PointerEvent): void {
  if (event.button !== 0) return;
  overlay.value!.setPointerCapture(event.pointerId);
  drag = { vertex: under(event), x: event.offsetX, y: event.offsetY, hasMoved: false };
}

function move(event: PointerEvent): void {
  const held = drag;
  if (!held) return void (hovered.value = under(event));
  const [right, down] = [event.offsetX - held.x, event.offsetY - held.y];
  if (!held.hasMoved && Math.hypot(right, down) < DRAG_FROM_PIXELS) return;
  Object.assign(held, { x: event.offsetX, y: event.offsetY, hasMoved: true });
  moveCamera(() => {
    if (held.vertex < 0 || !props.onPlace) return camera.pan(right, down);
    const positions = shown.value.positions.slice();
    positions.set(camera.unproject(held.x, held.y), 2 * held.vertex);
    shown.value = { ...shown.value, positions };
  });
}

function release(): void {
  if (!drag) return;
  const { vertex, x, y, hasMoved } = drag;
  const { codes } = props.scene;
  drag = undefined;
  if (hasMoved) return void (vertex >= 0 && props.onPlace?.(codes[vertex]!, ...camera.unproject(x, y)));
  const ends = vertex < 0 && !(props.spotlight && near.value) ? edgeAt(shown.value, camera, x, y) : undefined;
  if (ends)
    emit(
      'selectEdge',
      ends.map((end) => codes[end]!),
    );
  else emit('select', codes[vertex], true);
}

function open(at: number): void {
  if (at >= 0) emit('open', props.scene.codes[at]!);
}

function step(by: number): void {
  const { codes } = props.scene;
  emit('select', codes[(Math.max(selected.value, by > 0 ? -1 : 0) + by + codes.length) % codes.length]);
}

const keys: Record<string, () => unknown> = {
  ArrowLeft: () => moveCamera(() => camera.pan(KEY_STEP, 0)),
  ArrowRight: () => moveCamera(() => camera.pan(-KEY_STEP, 0)),
  ArrowUp: () => moveCamera(() => camera.pan(0, KEY_STEP)),
  ArrowDown: () => moveCamera(() => camera.pan(0, -KEY_STEP)),
  '+': () => zoomBy(1.4),
  '-': () => zoomBy(1 / 1.4),
  '0': fit,
  PageDown: () => step(1),
  PageUp: () => step(-1),
  Enter: () => open(selected.value),
  Escape: () => emit('select', undefined),
};

function onKey(event: KeyboardEvent): void {
  const act = event.ctrlKey || event.metaKey ? undefined : keys[event.key];
  if (!act) return;
  event.preventDefault();
  act();
}

const resizes = new ResizeObserver(() => {
  const element = overlay.value;
  if (!element) return;
  [camera.width, camera.height] = [element.clientWidth, element.clientHeight];
  [element.width, element.height] = [camera.width * devicePixelRatio, camera.height * devicePixelRatio];
  redraw('still');
});

function stop(): void {
  resizes.disconnect();
  painter?.close();
  painter = undefined;
}

async function start(): Promise<void> {
  const { GlLayer } = await import('./gl-layer.ts');
  if (!host.value) return;
  const opened = await GlLayer.open(host.value, layer.value!).catch(() => void (problem.value = 'lost'));
  if (!opened || !host.value) return opened?.close();
  painter = new Painter(opened, host.value, overlay.value!, frameNow, () => (isBusy.value = false));
  resizes.observe(overlay.value!);
}

function lose(): void {
  if (!painter) return;
  stop();
  problem.value = 'lost';
}

watch(
  () => [props.scene, props.subject] as const,
  ([scene, subject], [before, earlier]) => {
    isFitted ||= subject !== earlier || scene.codes.length > 2 * before.codes.length;
    [shown.value, hovered.value, drag] = [scene, -1, undefined];
    redraw('still');
  },
);
watch(palette, () => redraw('still'));
watch([selected, hovered, edge, () => props.labels], () => redraw('overlay'));
watch(selected, (at) => at >= 0 && reveal(at));
watch(attempt, start, { flush: 'post' });
onMounted(start);
onUnmounted(stop);

defineExpose({ fit, zoomBy, view: (): View | undefined => (isFitted ? undefined : camera.view) });
</script>

<template>
  <EmptyState v-if="problem" title="Graphs cannot be drawn in this window" :icon="MonitorX">
    {{
      problem === 'none'
        ? 'Drawing needs WebGL 2, which is missing or turned off here. Update the graphics driver, and start Weft again.'
        : 'The graphics driver stopped drawing with WebGL, perhaps for lack of memory.'
    }}
    Save picture needs no WebGL, and still works.
    <template v-if="problem === 'lost'" #actions>
      <NButton size="small" @click="((problem = undefined), attempt++)">Try again</NButton>
    </template>
  </EmptyState>
  <div v-else class="sheet frame">
    <div ref="host" class="sheet host" aria-hidden="true">
      <canvas ref="layer" @webglcontextlost="lose" />
    </div>
    <canvas
      ref="overlay"
      class="sheet overlay"
      role="application"
      tabindex="0"
      :aria-label="label"
      :aria-busy="isBusy"
      :class="{ pointing: hovered >= 0 }"
      @pointerdown="press"
      @pointermove="move"
      @pointerup="release"
      @pointercancel="drag = undefined"
      @pointerleave="hovered = -1"
      @dblclick="open(under($event))"
      @wheel.prevent="zoomBy(Math.exp(-$event.deltaY / 400), $event.offsetX, $event.offsetY)"
      @keydown="onKey"
    />
  </div>
</template>

<style scoped>
.sheet {
  position: absolute;
  inset: 0;
  width: 100%;
  height: 100%;
}

.frame {
  overflow: hidden;
}

.host {
  transform-origin: 0 0;
}

.overlay {
  outline-offset: -2px;
  cursor: grab;
  touch-action: none;
}

.pointing {
  cursor: pointer;
}
</style>
