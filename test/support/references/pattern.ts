// Pattern matching straight from the definitions, sharing nothing with the product.
// A graph is { size, labels, arcs: [from, to, label?][] }.
import { range } from './counting.ts';

/** Whether the arcs between two vertices, each { forward, label }, satisfy the pattern between a and b. */
function satisfies(pattern, induced, a, b, arcs) {
  const edges = pattern.edges.filter(({ from, to }) => (from === a && to === b) || (from === b && to === a));
  const exists = ({ from, directed, label }) =>
    arcs.some(
      (arc) => (!directed || arc.forward === (from === a)) && (label === undefined || arc.label === label),
    );
  if (edges.some((edge) => exists(edge) === !!edge.absent)) return false;
  if (!induced) return true;
  const present = edges.filter(({ absent }) => !absent);
  const ways = present.filter(({ directed }) => directed).map(({ from }) => from === a);
  return arcs.every(({ forward }) => present.length > 0 && (ways.length === 0 || ways.includes(forward)));
}

/** Every injective map of `size` vertices into `targets` that `fits(map, next)` accepts at each step. */
function injections(size, targets, fits, map = [], found = []) {
  if (map.length === size) found.push(map);
  else {
    for (const next of range(targets)) {
      if (!map.includes(next) && fits(map, next)) injections(size, targets, fits, [...map, next], found);
    }
  }
  return found;
}

export function embeddingsOf(graph, pattern, induced) {
  const between = range(graph.size).map(() => range(graph.size).map(() => []));
  for (const [from, to, label] of graph.arcs) {
    between[from][to].push({ forward: true, label });
    between[to][from].push({ forward: false, label });
  }
  const known = new Map();
  const pairFits = (a, b, u, v) => {
    const key = ((a * 32 + b) * graph.size + u) * graph.size + v;
    if (!known.has(key)) known.set(key, satisfies(pattern, induced, a, b, between[u][v]));
    return known.get(key);
  };
  return injections(
    pattern.vertices.length,
    graph.size,
    (map, next) =>
      [undefined, graph.labels[next]].includes(pattern.vertices[map.length].label) &&
      map.every((image, a) => pairFits(a, map.length, image, next)),
  );
}

/** The permutations under which every pair accepts just the same sets of arcs. */
export function symmetriesOf(pattern, induced) {
  const size = pattern.vertices.length;
  const labels = [...new Set([undefined, ...pattern.edges.map(({ label }) => label)])];
  const kinds = labels.flatMap((label) => [true, false].map((forward) => ({ forward, label })));
  const cases = range(2 ** kinds.length).map((bits) => kinds.filter((_, at) => (bits >> at) & 1));
  const accepts = range(size).map((a) =>
    range(size).map((b) => cases.map((arcs) => Number(satisfies(pattern, induced, a, b, arcs))).join('')),
  );
  return injections(
    size,
    size,
    (map, next) =>
      pattern.vertices[map.length].label === pattern.vertices[next].label &&
      map.every((image, a) => accepts[a][map.length] === accepts[image][next]),
  );
}

/** A text that two embeddings share just when they are the same subgraph. */
export function subgraphKey(embedding, symmetries) {
  return symmetries.map((map) => map.map((vertex) => embedding[vertex]).join()).sort()[0];
}

/** A text that two labelled shapes share just when they are isomorphic. */
export function shapeKey({ labels, edges, directed }) {
  const spell = (map) =>
    JSON.stringify([
      range(labels.length).map((at) => String(labels[map.indexOf(at)])),
      edges.map(([a, b, label]) => [directed ? [map[a], map[b]] : [map[a], map[b]].sort(), label]).sort(),
    ]);
  return injections(labels.length, labels.length, () => true)
    .map(spell)
    .sort()[0];
}

export function supportOf(graph, pattern) {
  const maps = embeddingsOf(graph, pattern, false);
  return Math.min(...pattern.vertices.map((_, at) => new Set(maps.map((map) => map[at])).size));
}

/** The support of every shape that some connected set of labelled edges has, by `shapeKey`. */
export function supportsOf(graph, maxEdges, { arcs: directed, edgeLabel } = {}) {
  const usable = graph.arcs.filter(([a, b]) => a !== b && graph.labels[a] && graph.labels[b]);
  const keys = usable
    .filter(([, , label]) => !edgeLabel || label)
    .map(([a, b, label]) =>
      JSON.stringify([...(directed ? [a, b] : [a, b].sort()), ...(edgeLabel ? [label] : [])]),
    );
  const edges = [...new Set(keys)].map((key) => JSON.parse(key));
  const supports = new Map();
  const seen = new Set();
  const grow = (chosen) => {
    if (seen.has(chosen.join())) return;
    seen.add(chosen.join());
    const vertices = [...new Set(chosen.flatMap((at) => edges[at].slice(0, 2)))];
    const shape = {
      labels: vertices.map((vertex) => graph.labels[vertex]),
      edges: chosen.map((at) => edges[at].map((end, place) => (place < 2 ? vertices.indexOf(end) : end))),
      directed,
    };
    const key = shapeKey(shape);
    if (!supports.has(key)) {
      const pattern = {
        vertices: shape.labels.map((label) => ({ label })),
        edges: shape.edges.map(([from, to, label]) => ({ from, to, label, directed })),
      };
      supports.set(key, supportOf(graph, pattern));
    }
    edges.forEach((edge, at) => {
      if (chosen.length < maxEdges && !chosen.includes(at) && edge.some((end) => vertices.includes(end)))
        grow([...chosen, at].sort());
    });
  };
  edges.forEach((_, at) => grow([at]));
  return supports;
}
