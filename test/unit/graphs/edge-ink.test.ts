import { expect, it } from 'vitest';
import { Host } from '../../../electron/engine/devices/native/host.ts';
import { seeded } from '../../support/seeded.ts';

const [width, height] = [70, 45];

/** One pixel at a time, in float64. */
function plainInk({ points, ends, inks, fills, colours }) {
  const sums = new Float64Array(4 * width * height);
  inks.forEach((ink, edge) => {
    const [a, b] = [0, 1].map((side) => points.subarray(2 * ends[2 * edge + side]));
    const u = Number(Math.abs(a[1] - b[1]) > Math.abs(a[0] - b[0]));
    const slope = (b[1 - u] - a[1 - u]) / (b[u] - a[u]);
    for (let step = 0; step < [width, height][u]; step++) {
      const place = a[1 - u] + slope * (step - a[u]);
      if ((step - a[u]) * (step - b[u]) > 0 || !(place >= 0 && place < [height, width][u] - 1)) continue;
      for (const across of [Math.floor(place), Math.floor(place) + 1]) {
        const share = ink * Math.hypot(1, slope) * (1 - Math.abs(place - across));
        const pixel = u ? step * width + across : across * width + step;
        [...colours.subarray(3 * fills[edge], 3 * fills[edge] + 3), 1].forEach(
          (part, at) => (sums[4 * pixel + at] += share * part),
        );
      }
    }
  });
  return sums;
}

it('inks lines that leave the picture, and loops, alike on any number of threads', () => {
  const random = seeded(3);
  const edges = {
    points: Float32Array.from({ length: 60 }, () => 110 * random() - 20),
    ends: Int32Array.from({ length: 3000 }, () => 30 * random()),
    inks: Float32Array.from({ length: 1500 }, random),
    fills: Uint8Array.from({ length: 1500 }, () => 3 * random()),
    colours: Float32Array.from({ length: 9 }, random),
  };
  const [alone, shared] = [1, 3].map((threads) => {
    const [host, sums] = [new Host(threads), new Float32Array(4 * width * height)];
    host.call('addEdgeInk', { ...edges, width, height, sums });
    host.close();
    return sums;
  });
  expect(shared.every((sum, at) => sum === alone[at])).toBe(true);
  expect(Math.max(...plainInk(edges).map((sum, at) => Math.abs(sum - alone[at])))).toBeLessThan(1e-3);
});
