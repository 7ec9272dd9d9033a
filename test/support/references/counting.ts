// Counting by brute force, with nothing shared with the product, and graphs whose counts are known.

export function range(count, from = 0) {
  return Array.from({ length: count }, (_, at) => from + at);
}

export function choose(n, k) {
  return range(k).reduce((value, at) => (value * BigInt(n - at)) / BigInt(at + 1), 1n);
}

export function completeGraph(count) {
  return range(count).flatMap((a) => range(a).map((b) => [b, a]));
}

export function starGraph(leaves) {
  return range(leaves, 1).map((leaf) => [0, leaf]);
}

/** Every edge between vertices of different parts. */
export function multipartiteGraph(partSizes) {
  const partOf = partSizes.flatMap((size, part) => Array(size).fill(part));
  return completeGraph(partOf.length).filter(([a, b]) => partOf[a] !== partOf[b]);
}

/** A clique of a multipartite graph takes at most one vertex from each part. Indexed by size. */
export function multipartiteCliques(partSizes) {
  return partSizes.reduce(
    (counts, size) => [...counts, 0n].map((count, at) => count + BigInt(size) * (counts[at - 1] ?? 0n)),
    [1n],
  );
}

/** `chance(a, b)` is that of the edge, with a < b. */
export function seededGraph(count, seed, chance) {
  let state = seed;
  const random = () => {
    state = (state + 0x9e3779b9) | 0;
    const mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
  };
  return completeGraph(count).filter(([a, b]) => random() < chance(a, b));
}

function neighbourSets(edges) {
  const sets = [];
  for (const [a, b] of edges) {
    (sets[a] ??= new Set()).add(b);
    (sets[b] ??= new Set()).add(a);
  }
  return sets;
}

/** Lists every clique. Indexed by size. */
export function listCliques(edges, most = Infinity) {
  const neighbours = neighbourSets(edges);
  const counts = [];
  const extend = (size, candidates) => {
    counts[size] = (counts[size] ?? 0) + 1;
    if (size === most) return;
    candidates.forEach((v, at) =>
      extend(
        size + 1,
        candidates.slice(at + 1).filter((w) => neighbours[v].has(w)),
      ),
    );
  };
  extend(0, Object.keys(neighbours).map(Number));
  return counts;
}

function orderings(items) {
  if (items.length === 0) return [[]];
  return items.flatMap((item) =>
    orderings(items.filter((other) => other !== item)).map((rest) => [item, ...rest]),
  );
}

export function edgeText(edges) {
  return edges
    .map(([a, b]) => `${Math.min(a, b)}-${Math.max(a, b)}`)
    .sort()
    .join(' ');
}

const shapeNames = new Map();

/** The edge list that comes first in dictionary order, over all numberings. */
export function shapeName(size, edges) {
  const key = `${size} ${edges}`;
  if (!shapeNames.has(key)) {
    const texts = orderings(range(size)).map((to) => edgeText(edges.map(([a, b]) => [to[a], to[b]])));
    shapeNames.set(key, texts.sort()[0]);
  }
  return shapeNames.get(key);
}

/** Visits every connected set of `size` vertices. Returns how many induce each shape, by `shapeName`. */
export function listMotifs(edges, size) {
  const neighbours = neighbourSets(edges);
  const pairs = completeGraph(size);
  const byMask = new Map();
  const extend = (chosen, frontier) => {
    if (chosen.length === size) {
      const mask = pairs.reduce((bits, [a, b], at) => bits | (neighbours[chosen[a]].has(chosen[b]) << at), 0);
      return byMask.set(mask, (byMask.get(mask) ?? 0) + 1);
    }
    frontier.forEach((v, at) => {
      const isNew = (w) => w > (chosen[0] ?? v) && !chosen.some((u) => u === w || neighbours[u].has(w));
      extend(
        [...chosen, v],
        chosen.length + 1 < size ? [...frontier.slice(at + 1), ...[...neighbours[v]].filter(isNew)] : [],
      );
    });
  };
  neighbours.forEach((_, v) => extend([], [v]));
  const counts = {};
  for (const [mask, count] of byMask) {
    const name = shapeName(
      size,
      pairs.filter((_, at) => (mask >> at) & 1),
    );
    counts[name] = String(Number(counts[name] ?? 0) + count);
  }
  return counts;
}

/** Subgraphs, induced or not, as embeddings over the shape's own symmetries. */
export function listSubgraphs(edges, shape) {
  const embeddings = (neighbours, image = []) => {
    if (image.length === shape.vertices) return 1;
    const earlier = shape.edges
      .filter((edge) => Math.max(...edge) === image.length)
      .map((edge) => image[Math.min(...edge)]);
    return neighbours.reduce(
      (sum, set, v) =>
        image.includes(v) || !earlier.every((u) => set.has(u))
          ? sum
          : sum + embeddings(neighbours, [...image, v]),
      0,
    );
  };
  return BigInt(embeddings(neighbourSets(edges)) / embeddings(neighbourSets(shape.edges)));
}

export function shapeOf(edges) {
  return { vertices: Math.max(...edges.flat()) + 1, edges };
}

const shapeFrom = (text) => shapeOf(text.split(' ').map((pair) => [...pair].map(Number)));

/** Named as in the reference data. */
export const shapes = {
  star4: shapeOf(starGraph(3)),
  clique4: shapeOf(completeGraph(4)),
  path4: shapeFrom('01 12 23'),
  tailed_triangle: shapeFrom('01 02 12 23'),
  cycle4: shapeFrom('01 12 23 03'),
  diamond: shapeFrom('01 12 23 03 02'),
  cycle5: shapeFrom('01 12 23 34 04'),
  house: shapeFrom('01 12 23 34 04 02'),
  wheel: shapeFrom('01 12 23 03 04 14 24 34'),
};
