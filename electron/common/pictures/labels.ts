// Chooses which vertices to name, and where, so that no name covers another.
import type { Camera } from './camera.ts';
import type { Scene } from './scene.ts';

const LONGEST_LABEL = 28;
const GAP = 2;
const MOST_TRIED = 3000;
/** Among more vertices than this there is no free room, so a few names are written over the discs, well apart. */
const CROWD = 300;
const PIXELS_FOR_ONE_IN_A_CROWD = 30_000;

interface Box {
  x: number;
  y: number;
  halfWidth: number;
  halfHeight: number;
}

export interface Label extends Box {
  text: string;
  /** The end that lies beside its vertex, and so must stay put if the text is narrower than was reckoned. */
  anchor: 'start' | 'middle' | 'end';
}

export interface Lettering {
  height: number;
  widthOf(text: string): number;
  /** The most to write. By default, as many as leave the picture clear. */
  most?: number;
  /** These are named first, even if that covers a disc. */
  chief?: number[];
  /** Only these are named, if not all. */
  among?: Iterable<number>;
}

const overlap = (a: Box, b: Box, room = 0): boolean =>
  Math.abs(a.x - b.x) < a.halfWidth + b.halfWidth + room &&
  Math.abs(a.y - b.y) < a.halfHeight + b.halfHeight + room;

export function placeLabels(scene: Scene, camera: Camera, lettering: Lettering): Label[] {
  const { positions, radii, names } = scene;
  const { chief = [], among = names.keys() } = lettering;
  const scale = camera.discScale(scene);
  const discOf = (at: number): Box => ({
    x: camera.left(positions[2 * at]!),
    y: camera.top(positions[2 * at + 1]!),
    halfWidth: radii[at]! * scale,
    halfHeight: radii[at]! * scale,
  });
  const isInside = ({ x, y }: Box, halfWidth = 0, halfHeight = 0): boolean =>
    x > halfWidth && x < camera.width - halfWidth && y > halfHeight && y < camera.height - halfHeight;
  const visible = new Map(chief.map((at) => [at, discOf(at)]));
  for (const at of among) {
    const disc = discOf(at);
    if (isInside(disc) && visible.set(at, disc).size >= MOST_TRIED) break;
  }

  const isCrowd = visible.size > CROWD;
  const most =
    lettering.most ?? (isCrowd ? (camera.width * camera.height) / PIXELS_FOR_ONE_IN_A_CROWD : CROWD);
  const room = isCrowd && lettering.most === undefined ? lettering.height : 0;
  const discs = [...visible.values()].slice(0, isCrowd ? most : CROWD);
  const ordinary = room > 0 && radii[0]! > radii.at(-1)! ? [...visible.values()].at(-1)!.halfWidth : 0;
  const labels: Label[] = [];
  let tried = 0;
  for (const [at, disc] of visible) {
    const isChief = chief.includes(at);
    // Far down the order, a name would suggest an importance that the vertex lacks.
    if (!isChief && (labels.length >= most || tried++ > 5 * most || disc.halfWidth <= ordinary)) break;
    const letters = [...(names[at] ?? '')];
    if (letters.length === 0) continue;
    const text =
      letters.length > LONGEST_LABEL ? `${letters.slice(0, LONGEST_LABEL - 1).join('')}…` : names[at]!;
    const size = {
      text,
      anchor: 'middle' as const,
      halfWidth: lettering.widthOf(text) / 2 + 2,
      halfHeight: lettering.height / 2 + 1,
    };
    const [across, down] = [disc.halfWidth + GAP + size.halfWidth, disc.halfHeight + GAP + size.halfHeight];
    const places = [
      { ...size, x: disc.x + across, y: disc.y, anchor: 'start' as const },
      { ...size, x: disc.x - across, y: disc.y, anchor: 'end' as const },
      { ...size, x: disc.x, y: disc.y + down },
      { ...size, x: disc.x, y: disc.y - down },
    ].filter(
      (box) =>
        isInside(box, box.halfWidth, box.halfHeight) && !labels.some((other) => overlap(box, other, room)),
    );
    const place =
      places.find((box) => !discs.some((other) => overlap(box, other))) ??
      (isChief || tried <= 10 ? places[0] : undefined);
    if (place) labels.push(place);
  }
  return labels;
}
