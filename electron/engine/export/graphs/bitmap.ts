// The dense part of a picture, as a PNG to lie under the rest. No slide program opens a million lines of SVG, and
// eight-bit blending loses faint ones. Here each pixel sums the ink that crosses it, in any order, and shows the
// mean colour of that ink with the opacity 1 − e^−ink.
import { crc32, deflateSync } from 'node:zlib';
import type { CancelFlag } from '../../../common/cancel-flag.ts';
import type { Camera } from '../../../common/pictures/camera.ts';
import { rgbOf, type Scene } from '../../../common/pictures/scene.ts';

/** Each row begins with a byte that names its filter. */
function encodePng(rows: Uint8Array, width: number, height: number): Buffer {
  const word = (value: number): Buffer => Buffer.from(Uint32Array.of(value).buffer).swap32();
  const chunk = (type: string, ...parts: Uint8Array[]): Buffer[] => {
    const body = Buffer.concat([Buffer.from(type), ...parts]);
    return [word(body.length - 4), body, word(crc32(body))];
  };
  return Buffer.concat([
    Buffer.from('89504e470d0a1a0a', 'hex'),
    ...chunk('IHDR', word(width), word(height), Uint8Array.of(8, 2, 0, 0, 0)),
    ...chunk('IDAT', deflateSync(rows, { level: 3 })),
    ...chunk('IEND'),
  ]);
}

/** Every edge, and the vertices from `firstDisc` on, at `ratio` pixels to one of the camera's. */
export function bitmapOf(
  scene: Scene,
  camera: Camera,
  {
    ratio,
    ground,
    firstDisc,
    cancel,
  }: { ratio: number; ground: string; firstDisc: number; cancel: CancelFlag },
): Buffer {
  const { ends, edgeFills, strengths, fills, radii } = scene;
  const [width, height] = [Math.round(camera.width * ratio), Math.round(camera.height * ratio)];
  const points = scene.positions.map(
    (value, at) => ratio * (at & 1 ? camera.top(value) : camera.left(value)) - 0.5,
  );
  const colours = scene.colours.map(rgbOf);

  const sums = new Float32Array(4 * width * height);
  /** Along the axis `u`, on which the line is longer. Each step shares its ink between two pixels across. */
  function line(a: number, b: number, u: number, ink: number, colour: number[]): void {
    const [red, green, blue] = [colour[0]!, colour[1]!, colour[2]!];
    const [along, across] = u ? [4 * width, 4] : [4, 4 * width];
    const [uEnd, vEnd] = u ? [height - 1, width - 1] : [width - 1, height - 1];
    const slope = (points[b + 1 - u]! - points[a + 1 - u]!) / (points[b + u]! - points[a + u]!);
    const each = ink * Math.sqrt(1 + slope * slope);
    const first = Math.max(0, Math.ceil(Math.min(points[a + u]!, points[b + u]!)));
    const last = Math.min(uEnd, Math.max(points[a + u]!, points[b + u]!));
    for (
      let at = first, v = points[a + 1 - u]! + slope * (first - points[a + u]!);
      at <= last;
      at++, v += slope
    ) {
      if (!(v >= 0 && v < vEnd)) continue;
      const far = each * (v - (v | 0));
      const near = each - far;
      const cell = at * along + (v | 0) * across;
      sums[cell]! += near * red;
      sums[cell + 1]! += near * green;
      sums[cell + 2]! += near * blue;
      sums[cell + 3]! += near;
      sums[cell + across]! += far * red;
      sums[cell + across + 1]! += far * green;
      sums[cell + across + 2]! += far * blue;
      sums[cell + across + 3]! += far;
    }
  }
  const look = camera.edgeLook(scene);
  for (let edge = 0; edge < strengths.length; edge++) {
    if (edge % 10_000 === 0) cancel.throwIfCancelled();
    const [a, b] = [2 * ends[2 * edge]!, 2 * ends[2 * edge + 1]!];
    const isSteep = Math.abs(points[a + 1]! - points[b + 1]!) > Math.abs(points[a]! - points[b]!);
    line(
      a,
      b,
      Number(isSteep),
      ratio * look.width * look.opacity * strengths[edge]!,
      colours[edgeFills[edge]!]!,
    );
  }

  const stride = 3 * width + 1;
  const rows = new Uint8ClampedArray(stride * height);
  const paper = rgbOf(ground);
  for (let y = 0, cell = 0; y < height; y++) {
    for (let at = y * stride + 1; at < (y + 1) * stride; at += 3, cell += 4) {
      const ink = sums[cell + 3]!;
      const clear = ink > 0 ? Math.exp(-ink) : 1;
      const weight = ink > 0 ? (1 - clear) / ink : 0;
      for (let part = 0; part < 3; part++)
        rows[at + part] = clear * paper[part]! + weight * sums[cell + part]!;
    }
  }

  const scale = ratio * camera.discScale(scene);
  for (let disc = radii.length - 1; disc >= firstDisc; disc--) {
    const [middleX, middleY, reach] = [points[2 * disc]!, points[2 * disc + 1]!, scale * radii[disc]! + 0.5];
    const colour = colours[fills[disc]!]!;
    for (let y = Math.max(0, Math.ceil(middleY - reach)); y < Math.min(height, middleY + reach); y++) {
      for (let x = Math.max(0, Math.ceil(middleX - reach)); x < Math.min(width, middleX + reach); x++) {
        const cover = Math.max(0, Math.min(1, reach - Math.sqrt((x - middleX) ** 2 + (y - middleY) ** 2)));
        for (let part = 0, at = y * stride + 1 + 3 * x; part < 3; part++, at++)
          rows[at]! += cover * (colour[part]! - rows[at]!);
      }
    }
  }
  return encodePng(new Uint8Array(rows.buffer), width, height);
}
