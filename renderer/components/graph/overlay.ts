// What lies over the WebGL layer and changes with the pointer: names, rims, and the chosen vertex's neighbourhood.
import { CHART_FONT } from '../../../electron/common/charts/chart.ts';
import { distanceToSegment } from '../../../electron/common/charts/graph-layout.ts';
import type { Palette } from '../../../electron/common/charts/palette.ts';
import type { Camera } from '../../../electron/common/pictures/camera.ts';
import { placeLabels } from '../../../electron/common/pictures/labels.ts';
import { LEAST_RIMMED, type Scene } from '../../../electron/common/pictures/scene.ts';

const LETTER = 11;
const MOST_RIMMED = 500;
const MOST_NEIGHBOURS = 2000;
/** In pixels: how near the pointer must be. */
const REACH = 4;

export interface Frame {
  scene: Scene;
  camera: Camera;
  palette: Palette;
  /** Places of vertices in the scene, or −1. */
  selected: number;
  hovered: number;
  /** The neighbours of the hovered vertex, or else of the selected one. All else is dimmed. */
  near?: { of: number; others: number[] };
  /** The two ends of the chosen edge. */
  edge?: number[];
  labels?: number;
}

/** The most important first. */
export function neighboursOf({ ends }: Scene, vertex: number): number[] {
  const others = new Set<number>();
  for (let at = ends.indexOf(vertex); at >= 0; at = ends.indexOf(vertex, at + 1)) others.add(ends[at ^ 1]!);
  return [...others].sort((a, b) => a - b).slice(0, MOST_NEIGHBOURS);
}

export function paintOverlay(pen: CanvasRenderingContext2D, frame: Frame): void {
  const { scene, camera, palette, selected, hovered, near, edge } = frame;
  const { positions, radii, fills, colours } = scene;
  const scale = camera.discScale(scene);
  const pointOf = (at: number): [number, number] => [
    camera.left(positions[2 * at]!),
    camera.top(positions[2 * at + 1]!),
  ];
  const circle = (at: number, radius: number): void => {
    pen.beginPath();
    pen.arc(...pointOf(at), radius, 0, 2 * Math.PI);
  };
  const disc = (at: number): void => {
    circle(at, Math.max(LEAST_RIMMED, scale * radii[at]!));
    [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [colours[fills[at]!]!, palette.surface, 0.7];
    pen.fill();
    pen.stroke();
  };
  const spokes = (from: number, others: number[], colour: string, width: number): void => {
    [pen.strokeStyle, pen.lineWidth] = [colour, width];
    for (const other of others) {
      pen.beginPath();
      pen.moveTo(...pointOf(from));
      pen.lineTo(...pointOf(other));
      pen.stroke();
    }
  };

  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, camera.width, camera.height);
  for (let at = Math.min(radii.length, MOST_RIMMED) - 1; at >= 0; at--)
    if (scale * radii[at]! >= LEAST_RIMMED) disc(at);
  if (near) {
    pen.fillStyle = `${palette.surface}b8`;
    pen.fillRect(0, 0, camera.width, camera.height);
    spokes(near.of, near.others, `${palette.muted}${near.others.length > 100 ? '40' : 'b0'}`, 1);
    [near.of, ...near.others].reverse().forEach(disc);
  }
  if (edge) {
    spokes(edge[0]!, [edge[1]!], palette.text, 3);
    edge.forEach(disc);
  }
  if (selected >= 0) {
    circle(selected, Math.max(LEAST_RIMMED, scale * radii[selected]!) + 3);
    [pen.strokeStyle, pen.lineWidth] = [palette.text, 2];
    pen.stroke();
  }

  [pen.font, pen.textAlign, pen.textBaseline, pen.lineJoin] = [
    `${LETTER}px ${CHART_FONT}`,
    'center',
    'middle',
    'round',
  ];
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [palette.text, `${palette.surface}d9`, 3];
  const chief = [hovered, selected, ...(edge ?? [])].filter((at) => at >= 0);
  const widthOf = (text: string): number => pen.measureText(text).width;
  for (const { text, x, y } of placeLabels(scene, camera, {
    height: LETTER,
    widthOf,
    most: frame.labels,
    chief,
    among: near?.others,
  })) {
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }
}

/** The place of the vertex under a point of the canvas, or −1. */
export function vertexAt(scene: Scene, camera: Camera, left: number, top: number): number {
  const { positions, radii } = scene;
  const scale = camera.discScale(scene);
  let [found, nearest] = [-1, REACH];
  for (let at = 0; at < radii.length && nearest > 0; at++) {
    const across = camera.left(positions[2 * at]!) - left;
    const down = camera.top(positions[2 * at + 1]!) - top;
    const gap = Math.sqrt(across * across + down * down) - scale * radii[at]!;
    if (gap < nearest) [found, nearest] = [at, gap];
  }
  return found;
}

/** The two ends of the edge under a point of the canvas, if there is one. */
export function edgeAt(
  { positions, ends }: Scene,
  camera: Camera,
  left: number,
  top: number,
): number[] | undefined {
  const [x, y] = camera.unproject(left, top);
  const pointOf = (end: number): { x: number; y: number } => ({
    x: positions[2 * ends[end]!]!,
    y: positions[2 * ends[end]! + 1]!,
  });
  let [found, nearest] = [-1, REACH / camera.zoom];
  for (let at = 0; at < ends.length; at += 2) {
    const [from, to] = [positions[2 * ends[at]!]!, positions[2 * ends[at + 1]!]!];
    if (Math.min(from, to) > x + nearest || Math.max(from, to) < x - nearest) continue;
    const gap = distanceToSegment({ x, y }, pointOf(at), pointOf(at + 1));
    if (gap < nearest) [found, nearest] = [at, gap];
  }
  return found < 0 ? undefined : [ends[found]!, ends[found + 1]!];
}
