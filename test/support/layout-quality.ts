// How well places in the plane keep a graph's neighbours together. Neither measure depends on the scale.

export function neighbourSets(count, edges) {
  const sets = Array.from({ length: count }, () => new Set());
  for (const [a, b] of edges.filter(([one, other]) => one !== other)) {
    sets[a].add(b);
    sets[b].add(a);
  }
  return sets;
}

/**
 * Over an even share of the vertices. `kept` is the share of a vertex's k neighbours among the k vertices nearest to
 * it. `nearer` is the share of all vertices that lie nearer to it than a neighbour does: 0.5 by chance.
 */
export function layoutQuality(sets, xs, ys, most = 1000) {
  const joined = [...sets.keys()].filter((vertex) => sets[vertex].size > 0);
  const sample = joined.filter((_, at) => at % Math.ceil(joined.length / most) === 0);
  const squares = new Float32Array(sets.length);
  let [kept, nearer] = [0, 0];
  for (const vertex of sample) {
    for (let other = 0; other < sets.length; other++)
      squares[other] =
        other === vertex ? Infinity : (xs[other] - xs[vertex]) ** 2 + (ys[other] - ys[vertex]) ** 2;
    const own = Float32Array.from(sets[vertex], (other) => squares[other]).sort();
    const before = new Int32Array(own.length + 1);
    for (const square of squares) {
      let [low, high] = [0, own.length];
      while (low < high) {
        if (own[(low + high) >> 1] <= square) low = ((low + high) >> 1) + 1;
        else high = (low + high) >> 1;
      }
      before[low]++;
    }
    for (let at = 0, rank = 0; at < own.length; at++) {
      rank += before[at];
      kept += Number(rank < own.length) / own.length;
      nearer += rank / sets.length / own.length;
    }
  }
  return { kept: kept / sample.length, nearer: nearer / sample.length };
}

/** The x and y that a layout run stored. */
export function placesOf(sandbox, run) {
  const both = sandbox.read((reader) => reader.run(run.id).arrays.open('positions', 'float32').read());
  return [both.subarray(0, both.length / 2), both.subarray(both.length / 2)];
}
