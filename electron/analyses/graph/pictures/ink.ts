// How strongly to draw each edge. One opacity for all would turn a dense group into a blot, or hide the few edges
// between groups. So a coarse grid measures how many times the edges cover each part of the picture, and an edge is
// the fainter the more crowded its way.
import { zoomToFit } from '../../../common/pictures/camera.ts';
import { FADING, type View } from '../../../common/pictures/scene.ts';

const CELL_PIXELS = 16;
const PROBES = 6;
/** The opacity of an edge where the edges cover the picture just once. Grey ones between groups recede. */
const [COVERED_ONCE, BETWEEN_GROUPS] = [0.3, 0.14];
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

/** Each edge's opacity when the whole is in view. */
export function edgeStrengths(
  positions: Float32Array,
  ends: Int32Array,
  bounds: View,
  isBetweenGroups: (edge: number) => boolean,
): Float32Array {
  const zoom = zoomToFit(bounds);
  const [left, top, scale] = [bounds.x - bounds.width / 2, bounds.y - bounds.height / 2, zoom / CELL_PIXELS];
  const columns = Math.ceil(bounds.width * scale) + 1;
  const covers = new Float32Array(columns * (Math.ceil(bounds.height * scale) + 1));
  const strengths = new Float32Array(ends.length / 2);
  // Among a few edges each is worth following. Among many, the vertices should stand out.
  const most = Math.max(0.25, Math.min(0.7, 1.3 / strengths.length ** 0.15));

  for (const isMeasuring of [true, false]) {
    for (let edge = 0; edge < strengths.length; edge++) {
      const a = 2 * ends[2 * edge]!;
      const b = 2 * ends[2 * edge + 1]!;
      const across = positions[b]! - positions[a]!;
      const down = positions[b + 1]! - positions[a + 1]!;
      const ink = (zoom * Math.sqrt(across * across + down * down)) / PROBES / CELL_PIXELS ** 2;
      let sum = 0;
      for (let along = ((edge * GOLDEN_RATIO) % 1) / PROBES; along < 1; along += 1 / PROBES) {
        const row = ((positions[a + 1]! + along * down - top) * scale) | 0;
        const cell = row * columns + (((positions[a]! + along * across - left) * scale) | 0);
        if (isMeasuring) covers[cell]! += ink;
        else sum += Math.sqrt(covers[cell]!);
      }
      if (!isMeasuring)
        strengths[edge] = Math.min(
          most,
          (isBetweenGroups(edge) ? BETWEEN_GROUPS : COVERED_ONCE) / (sum / PROBES) ** (2 * FADING),
        );
    }
  }
  return strengths;
}
