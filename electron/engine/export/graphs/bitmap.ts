// The dense part of a picture, as a PNG to lie under the rest. No slide program opens a million lines of SVG, and
// eight-bit blending loses faint ones. Here each pixel sums the ink that crosses it, in any order, and shows the
// mean colour of that ink with the opacity 1 − e^−ink.
import { crc32, deflateSync } from 'node:zlib';
import type { CancelFlag } from '../../../common/cancel-flag.ts';
import type { Camera } from '../../../common/pictures/camera.ts';
import { rgbOf, type Scene } from '../../../common/pictures/scene.ts';
import { withHost } from '../../devices/native/host.ts';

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
  const look = camera.edgeLook(scene);
  const inks = strengths.map((strength) => ratio * look.width * look.opacity * strength);
  const edges = { points, ends, inks, fills: edgeFills, colours: new Float32Array(colours.flat()) };
  withHost(cancel, (host) => host.call('addEdgeInk', { ...edges, width, height, sums }));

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
