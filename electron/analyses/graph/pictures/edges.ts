// Reads the edges that a picture draws out of a symmetric graph, which may be far larger than the picture.
import { CHUNK_LENGTH, rowLengths, type HostCsr } from '../../../common/arrays.ts';
import type { CancelFlag } from '../../../common/cancel-flag.ts';

/** Visits each edge once, with the `places` of its two ends. A vertex whose place is −1 takes no part. */
export function forEachEdge(
  graph: HostCsr,
  places: Int32Array,
  cancel: CancelFlag,
  visit: (one: number, other: number) => void,
): void {
  const lengths = rowLengths(graph);
  let chunk: Int32Array = new Int32Array();
  for (let row = 0, entry = 0, first = 0; row < graph.rows; entry += lengths[row++]!) {
    if (places[row]! < 0) continue;
    const end = entry + lengths[row]!;
    if (end > first + chunk.length) {
      cancel.throwIfCancelled();
      first = entry;
      chunk = graph.indices.read(first, Math.min(graph.entries - first, Math.max(CHUNK_LENGTH, end - first)));
    }
    for (let at = entry - first; at < end - first && chunk[at]! < row; at++)
      if (places[chunk[at]!]! >= 0) visit(places[chunk[at]!]!, places[row]!);
  }
}

/** The edges among these vertices, as pairs of places in `codes`. Of more than `most`, an even share is kept. */
export function edgesAmong(
  graph: HostCsr,
  codes: Int32Array,
  most: number,
  cancel: CancelFlag,
): { ends: Int32Array; total: number } {
  const places = new Int32Array(graph.rows).fill(-1);
  codes.forEach((code, place) => (places[code] = place));
  let total = 0;
  if (codes.length === graph.rows) total = graph.entries / 2;
  else forEachEdge(graph, places, cancel, () => total++);
  const count = Math.min(total, most);
  const ends = new Int32Array(2 * count);
  let [credit, at] = [0, 0];
  forEachEdge(graph, places, cancel, (one, other) => {
    if ((credit += count) < total) return;
    credit -= total;
    ends[at++] = one;
    ends[at++] = other;
  });
  return { ends, total };
}
