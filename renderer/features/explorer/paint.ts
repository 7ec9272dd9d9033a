// Draws on a 2D canvas, which needs no WebGL, so it also works over remote desktops and on blocked drivers.
import { paintLabels } from './labels.ts';
import type { Frame } from './scene.ts';

const MOST_ARROWS = 700;
/** Above this, edges are hairlines, which a processor draws several times faster. */
const MOST_THICK_EDGES = 700;
/** A rim sets a pale disc off from the ground, but in a crowd would hide its colour. */
const MOST_RIMS = 500;
const MOST_EDGES_IN_MOTION = 1500;
/** In motion, a square passes for a disc this small, and is much quicker to fill. */
const SPECK_RADIUS = 2.5;

type Pen = CanvasRenderingContext2D;

function paintEdges(pen: Pen, { scene, points, camera }: Frame, chosen: number[], alpha: number): void {
  const { edges } = scene.sample;
  const hasArrows = scene.isDirected && chosen.length <= MOST_ARROWS && camera.zoom > 0.4;
  const arrow = (from: number, to: number): void => {
    const [x, y] = [points[2 * to]!, points[2 * to + 1]!];
    const angle = Math.atan2(points[2 * from + 1]! - y, points[2 * from]! - x);
    const gap = scene.radii[to]! * camera.discScale + 1;
    const [tipX, tipY] = [x + gap * Math.cos(angle), y + gap * Math.sin(angle)];
    pen.beginPath();
    pen.moveTo(tipX, tipY);
    for (const side of [-0.4, 0.4])
      pen.lineTo(tipX + 8 * Math.cos(angle + side), tipY + 8 * Math.sin(angle + side));
    pen.fill();
  };
  pen.globalAlpha = alpha;
  pen.lineWidth = chosen.length > MOST_THICK_EDGES ? 1 / devicePixelRatio : 1.3;
  for (const [colour, group] of Map.groupBy(chosen, (at) => scene.edgeColours[at]!)) {
    pen.strokeStyle = pen.fillStyle = colour;
    for (const at of group) {
      const { source, target, bothWays } = edges[at]!;
      pen.beginPath();
      pen.moveTo(points[2 * source]!, points[2 * source + 1]!);
      pen.lineTo(points[2 * target]!, points[2 * target + 1]!);
      pen.stroke();
      if (hasArrows) arrow(source, target);
      if (hasArrows && bothWays) arrow(target, source);
    }
  }
}

function paintDiscs(pen: Pen, frame: Frame, chosen: number[], alpha: number): void {
  const { scene, points, camera, palette, selected } = frame;
  const radiusOf = (at: number): number => Math.max(1.5, scene.radii[at]! * camera.discScale);
  const circle = (at: number, radius: number): void => {
    pen.beginPath();
    pen.arc(points[2 * at]!, points[2 * at + 1]!, radius, 0, 2 * Math.PI);
  };
  [pen.globalAlpha, pen.strokeStyle, pen.lineWidth] = [alpha, palette.muted, 0.75];
  for (const [colour, group] of Map.groupBy(chosen, (at) => scene.colours[at]!)) {
    pen.fillStyle = colour;
    for (const at of group) {
      const radius = radiusOf(at);
      if (frame.isMoving && radius < SPECK_RADIUS) {
        pen.fillRect(
          points[2 * at]! - 0.9 * radius,
          points[2 * at + 1]! - 0.9 * radius,
          1.8 * radius,
          1.8 * radius,
        );
        continue;
      }
      circle(at, radius);
      pen.fill();
      if (chosen.length <= MOST_RIMS) pen.stroke();
    }
  }
  for (const at of chosen) {
    if (at !== selected && scene.sample.vertices[at]!.hop > 0) continue;
    [pen.strokeStyle, pen.lineWidth] = at === selected ? [palette.accent, 2.5] : [palette.text, 1.2];
    circle(at, radiusOf(at) + 3);
    pen.stroke();
  }
}

export function paint(pen: Pen, frame: Frame): void {
  const { scene, camera, points, hovered, isMoving } = frame;
  const { vertices, edges } = scene.sample;
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, camera.width, camera.height);
  const isInView = (at: number): boolean =>
    Math.abs(points[2 * at]! - camera.width / 2) < camera.width / 2 + 10 &&
    Math.abs(points[2 * at + 1]! - camera.height / 2) < camera.height / 2 + 10;
  const [visible, all] = [[...vertices.keys()].filter(isInView), [...edges.keys()]];
  const step = isMoving ? Math.ceil(edges.length / MOST_EDGES_IN_MOTION) : 1;
  const alpha = Math.max(0.12, Math.min(0.7, 12 / Math.sqrt(edges.length / step)));
  const fade = hovered < 0 ? 1 : 0.25;
  paintEdges(
    pen,
    frame,
    all.filter((at) => at % step === 0),
    alpha * fade,
  );
  paintDiscs(pen, frame, visible, fade);
  if (hovered < 0) return paintLabels(pen, frame, visible);

  const own = all.filter((at) => edges[at]!.source === hovered || edges[at]!.target === hovered);
  const near = [...new Set([hovered, ...own.flatMap((at) => [edges[at]!.source, edges[at]!.target])])];
  paintEdges(pen, frame, own, 0.9);
  paintDiscs(pen, frame, near, 1);
  paintLabels(pen, frame, near.filter(isInView));
}

/** The position of the vertex under a point of the canvas, or −1. */
export function vertexAt(
  { scene, points, camera }: Pick<Frame, 'scene' | 'points' | 'camera'>,
  x: number,
  y: number,
): number {
  let [found, nearest] = [-1, 3];
  scene.radii.forEach((radius, at) => {
    const gap = Math.hypot(points[2 * at]! - x, points[2 * at + 1]! - y) - radius * camera.discScale;
    if (gap < nearest) [found, nearest] = [at, gap];
  });
  return found;
}
