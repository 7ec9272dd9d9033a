import { CHART_FONT } from '../../../electron/common/charts/chart.ts';
import { shorten } from '../../../electron/analyses/mining/pattern/marks.ts';
import type { Frame } from './scene.ts';

const LONGEST_LABEL = 28;
const LINE = 12;
const GAP = 4;
/** The top of the canvas lies under the sample's counts. */
const STATUS_HEIGHT = 38;
const MOST_TRIED = 200;
/** Among more vertices than this there is no free room, so a few labels are written over the discs. */
const CROWD = 300;
const MOST_IN_A_CROWD = 12;

interface Box {
  x: number;
  y: number;
  halfWidth: number;
  halfHeight: number;
}

const overlap = (a: Box, b: Box): boolean =>
  Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth && Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight;

/** Names the most important of these vertices, each on a side where it covers no other label or vertex. */
export function paintLabels(pen: CanvasRenderingContext2D, frame: Frame, chosen: number[]): void {
  const { scene, points, camera, palette, selected, hovered } = frame;
  const { vertices } = scene.sample;
  const rank = (at: number): number =>
    at === hovered ? 3 : at === selected ? 2 : Number(vertices[at]!.hop === 0);
  const discOf = (at: number): Box => {
    const radius = scene.radii[at]! * camera.discScale;
    return { x: points[2 * at]!, y: points[2 * at + 1]!, halfWidth: radius, halfHeight: radius };
  };
  const isCrowd = chosen.length > CROWD;
  const discs = isCrowd ? [] : chosen.map(discOf);
  const labels: Box[] = [];
  [pen.globalAlpha, pen.textAlign, pen.textBaseline, pen.lineJoin] = [1, 'center', 'middle', 'round'];
  [pen.fillStyle, pen.strokeStyle, pen.lineWidth] = [palette.text, palette.surface, 3];
  pen.font = `11px ${CHART_FONT}`;

  const byImportance = chosen.toSorted((a, b) => rank(b) - rank(a) || scene.radii[b]! - scene.radii[a]!);
  for (const at of byImportance.slice(0, isCrowd ? MOST_IN_A_CROWD : MOST_TRIED)) {
    const [text, disc] = [shorten(vertices[at]!.name, LONGEST_LABEL), discOf(at)];
    const size = { halfWidth: pen.measureText(text).width / 2 + 2, halfHeight: LINE / 2 };
    const [across, down] = [disc.halfWidth + GAP + size.halfWidth, disc.halfHeight + GAP + size.halfHeight];
    const places = [
      { ...size, x: disc.x, y: disc.y + down },
      { ...size, x: disc.x, y: disc.y - down },
      { ...size, x: disc.x + across, y: disc.y },
      { ...size, x: disc.x - across, y: disc.y },
    ].filter(
      (box) =>
        box.y > STATUS_HEIGHT &&
        box.x > box.halfWidth &&
        box.x < camera.width - box.halfWidth &&
        !labels.some((other) => overlap(box, other)),
    );
    const place =
      places.find((box) => !discs.some((other) => overlap(box, other))) ??
      (rank(at) > 0 ? places[0] : undefined);
    if (!place) continue;
    labels.push(place);
    pen.strokeText(text, place.x, place.y);
    pen.fillText(text, place.x, place.y);
  }
}
