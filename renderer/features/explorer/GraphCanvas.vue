<script setup lang="ts">
import { onMounted, onUnmounted, ref, useTemplateRef, watch } from 'vue';
import { palette } from '../../theme.ts';
import { Camera } from './camera.ts';
import { Layout } from './layout.ts';
import { paint, vertexAt } from './paint.ts';
import type { Scene } from './scene.ts';

const STILL_AFTER_MS = 150;
const DRAG_FROM_PIXELS = 4;
const KEY_STEP = 60;

const { scene, selected } = defineProps<{ scene: Scene; selected: number }>();
const emit = defineEmits<{ select: [position: number]; expand: [position: number] }>();

const canvas = useTemplateRef('canvas');
const hovered = ref(-1);
const isSettled = ref(false);
const camera = new Camera();
/** Until the user moves the camera, it keeps everything in view. */
let isFitted = true;
let drag: { vertex: number; x: number; y: number; hasMoved: boolean } | undefined;
let frame: number | undefined;
let stillness: ReturnType<typeof setTimeout> | undefined;

const layout = new Layout((settled) => {
  isSettled.value = settled;
  redraw(!settled);
});

function redraw(isMoving = false): void {
  clearTimeout(stillness);
  if (frame !== undefined) cancelAnimationFrame(frame);
  frame = requestAnimationFrame(() => {
    if (isFitted) camera.fit(layout.positions);
    const points = camera.project(layout.positions);
    const view = {
      scene,
      camera,
      points,
      palette: palette.value,
      selected,
      hovered: hovered.value,
      isMoving,
    };
    paint(canvas.value!.getContext('2d')!, view);
    if (isMoving && isSettled.value) stillness = setTimeout(redraw, STILL_AFTER_MS);
  });
}

function moveCamera(move: () => void): void {
  isFitted = false;
  move();
  redraw(true);
}

function fit(): void {
  isFitted = true;
  redraw();
}

const zoomBy = (factor: number, x?: number, y?: number): void =>
  moveCamera(() => camera.zoomBy(factor, x, y));
const under = ({ offsetX, offsetY }: MouseEvent): number =>
  vertexAt({ scene, camera, points: camera.project(layout.positions) }, offsetX, offsetY);

function press(event: PointerEvent): void {
  if (event.button !== 0) return;
  canvas.value!.setPointerCapture(event.pointerId);
  drag = { vertex: under(event), x: event.offsetX, y: event.offsetY, hasMoved: false };
}

function move(event: PointerEvent): void {
  const held = drag;
  if (!held) {
    hovered.value = under(event);
    return;
  }
  const [right, down] = [event.offsetX - held.x, event.offsetY - held.y];
  if (!held.hasMoved && Math.hypot(right, down) < DRAG_FROM_PIXELS) return;
  Object.assign(held, { x: event.offsetX, y: event.offsetY, hasMoved: true });
  moveCamera(() =>
    held.vertex < 0 ? camera.pan(right, down) : layout.pin(held.vertex, ...camera.unproject(held.x, held.y)),
  );
}

function release(): void {
  if (drag && !drag.hasMoved) emit('select', drag.vertex);
  else if (drag && drag.vertex >= 0) layout.settle(0.1);
  drag = undefined;
}

function open(event: MouseEvent): void {
  if (under(event) >= 0) emit('expand', under(event));
}

function step(by: number): void {
  const { length } = scene.sample.vertices;
  emit('select', (Math.max(selected, by > 0 ? -1 : 0) + by + length) % length);
}

function onKey(event: KeyboardEvent): void {
  const act = event.ctrlKey || event.metaKey ? undefined : keys[event.key];
  if (!act) return;
  event.preventDefault();
  act();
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
  Enter: () => selected >= 0 && emit('expand', selected),
  Escape: () => emit('select', -1),
};

const resizes = new ResizeObserver(() => {
  const element = canvas.value!;
  [camera.width, camera.height] = [element.clientWidth, element.clientHeight];
  [element.width, element.height] = [camera.width * devicePixelRatio, camera.height * devicePixelRatio];
  redraw();
});

watch(
  () => scene.sample,
  (sample, before) => {
    const starts = (shown?: typeof sample): string =>
      String(shown?.vertices.filter(({ hop }) => hop === 0).map(({ code }) => code));
    isFitted ||= starts(sample) !== starts(before) || sample.vertices.length > 2 * before!.vertices.length;
    [hovered.value, isSettled.value, drag] = [-1, false, undefined];
    layout.show(sample);
  },
  { immediate: true },
);
watch([() => scene, () => selected, palette], () => redraw());
watch(hovered, () => redraw(true));
onMounted(() => resizes.observe(canvas.value!));
onUnmounted(() => {
  resizes.disconnect();
  layout.close();
  clearTimeout(stillness);
  if (frame !== undefined) cancelAnimationFrame(frame);
});

defineExpose({ fit, zoomBy });
</script>

<template>
  <canvas
    ref="canvas"
    role="application"
    aria-label="Neighbourhood"
    tabindex="0"
    :aria-busy="!isSettled"
    :class="{ pointing: hovered >= 0 }"
    @pointerdown="press"
    @pointermove="move"
    @pointerup="release"
    @pointercancel="release"
    @pointerleave="hovered = -1"
    @dblclick="open"
    @wheel.prevent="zoomBy(Math.exp(-$event.deltaY / 400), $event.offsetX, $event.offsetY)"
    @keydown="onKey"
  />
</template>

<style scoped>
canvas {
  position: absolute;
  width: 100%;
  height: 100%;
  cursor: grab;
  touch-action: none;
}

.pointing {
  cursor: pointer;
}
</style>
