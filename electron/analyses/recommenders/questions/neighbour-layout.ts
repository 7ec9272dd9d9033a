// Lays points out in the plane by stochastic gradient descent: each is drawn toward its nearest neighbours and
// pushed off a few points picked at random, under the kernel 1 / (1 + d²), as in LargeVis and UMAP. The first two
// principal components alone overlap most clusters, but as a start they keep the far-apart ones far apart.
import type { Monitor } from '../../../common/progress.ts';
import { dot } from '../factors/vectors.ts';

const EPOCHS = 250;
const REPELLED = 5;
const LONGEST_STEP = 4;
const START_SPREAD = 10;
const POWER_STEPS = 50;

/** Marsaglia's xorshift: the same map each time needs no better. */
function randomStream(): () => number {
  let state = 0x9e3779b9;
  return () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
}

/** Stretches each of interleaved x and y to run from −reach to reach. */
function fit(positions: Float64Array, reach: number): Float64Array {
  const axes = [0, 1].map((axis) => positions.filter((_, at) => at % 2 === axis).sort());
  return positions.map((value, at) => {
    const [least, most] = [axes[at % 2]![0]!, axes[at % 2]!.at(-1)!];
    return most > least ? reach * ((2 * (value - least)) / (most - least) - 1) : 0;
  });
}

/** Centred rows on their two leading axes, found by power iteration on their Gram matrix. */
export function principalPlane(table: Float32Array, gram: Float32Array, width: number): Float64Array {
  const random = randomStream();
  const rowOf = (rows: Float32Array, row: number): Float32Array =>
    rows.subarray(row * width, (row + 1) * width);
  const axes: Float64Array[] = [];
  while (axes.length < 2) {
    let axis = Float64Array.from({ length: width }, () => random() - 0.5);
    for (let step = 0; step < POWER_STEPS; step++) {
      let next = axis.map((_, row) => dot(rowOf(gram, row), axis));
      for (const other of axes) {
        const shared = dot(next, other);
        next = next.map((value, at) => value - shared * other[at]!);
      }
      const length = Math.hypot(...next) || 1;
      axis = next.map((value) => value / length);
    }
    axes.push(axis);
  }
  return new Float64Array((2 * table.length) / width).map((_, at) =>
    dot(rowOf(table, at >> 1), axes[at % 2]!),
  );
}

/** `neighbours` has `k` for each point, the nearest first. Returns x and y for each, from −1 to 1. */
export function layOut(
  start: Float64Array,
  neighbours: Int32Array,
  k: number,
  monitor: Monitor,
): Float64Array {
  const random = randomStream();
  const points = start.length / 2;
  // Points that begin at one place would have no direction to part in.
  const at = fit(start, START_SPREAD).map((value) => value + 0.01 * (random() - 0.5));
  const clip = (step: number): number => Math.max(-LONGEST_STEP, Math.min(LONGEST_STEP, step));

  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    monitor.cancel.throwIfCancelled();
    monitor.report({ stage: 'Laying out the items', fraction: epoch / EPOCHS });
    const rate = 1 - epoch / EPOCHS;
    for (let edge = 0; edge < neighbours.length; edge++) {
      // The r-th nearest pulls in one epoch out of √r.
      if (random() ** 2 * (1 + (edge % k)) > 1) continue;
      const self = 2 * Math.floor(edge / k);
      const near = 2 * neighbours[edge]!;
      let dx = at[self]! - at[near]!;
      let dy = at[self + 1]! - at[near + 1]!;
      const pull = rate / (1 + dx * dx + dy * dy);
      at[self]! -= pull * dx;
      at[self + 1]! -= pull * dy;
      at[near]! += pull * dx;
      at[near + 1]! += pull * dy;
      for (let pick = 0; pick < REPELLED; pick++) {
        const other = 2 * Math.floor(random() * points);
        dx = at[self]! - at[other]!;
        dy = at[self + 1]! - at[other + 1]!;
        const squared = dx * dx + dy * dy;
        const push = 2 / ((0.001 + squared) * (1 + squared));
        at[self]! += rate * clip(push * dx);
        at[self + 1]! += rate * clip(push * dy);
      }
    }
  }
  return fit(at, 1);
}
