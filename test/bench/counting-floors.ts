// Times below which a count could hardly go, at a device's copy rate.

const INDEX_BYTES = 4;

/**
 * What the kernels read of a simple graph, in entries, with its vertices in order of degree and then of code.
 * `up` is the wedges whose middle is their lowest vertex, and `down` those whose middle is not their highest.
 */
export function entriesToRead(graph) {
  const [starts, indices] = [Float64Array.from(graph.offsets.read(), Number), graph.indices.read()];
  const degrees = new Int32Array(graph.rows).map((_, v) => starts[v + 1] - starts[v]);
  const entries = { edges: graph.entries / 2, up: 0, down: 0 };
  for (const [v, degree] of degrees.entries()) {
    let higher = 0;
    for (let entry = starts[v]; entry < starts[v + 1]; entry++)
      if ((degrees[indices[entry]] - degree || indices[entry] - v) > 0) higher++;
    const pairsAbove = (higher * (higher - 1)) / 2;
    entries.up += pairsAbove;
    entries.down += pairsAbove + higher * (degree - higher);
  }
  return entries;
}

/** In milliseconds. Any method reads the `edges`; Weft's reads the `wedges`, though some come from a cache. */
export function floorsOf(entries, kindsOfWedge, terabytesPerSecond) {
  const msFor = (count) => (count * INDEX_BYTES) / (terabytesPerSecond * 1e9);
  return {
    edges: msFor(entries.edges),
    wedges: msFor(kindsOfWedge.reduce((sum, kind) => sum + entries[kind], 0)),
  };
}
