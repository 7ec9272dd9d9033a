// Plain float64 and brute-force answers to the graph analyses, which share nothing with the product.
import { valuesAt } from '../../../electron/common/conditions/columns.ts';
import { openVertexColumn } from '../../../electron/analyses/graph/vertices/open-column.ts';
import { columnsOfRun } from '../../../electron/analyses/graph/vertices/columns.ts';

/** For each vertex, a map from its targets to their weights. Vertices are numbered as Sandbox numbers them. */
export function adjacencyOf(
  edges,
  { vertices = [], directed = false, weighted = false, selfLoops = false } = {},
) {
  const codes = new Map();
  for (const id of [...vertices, ...edges.map(([from]) => from), ...edges.map(([, to]) => to)])
    if (!codes.has(String(id))) codes.set(String(id), codes.size);
  const rows = Array.from(codes, () => new Map());
  const add = (from, to, weight) =>
    rows[from].set(to, weighted ? (rows[from].get(to) ?? 0) + Math.fround(weight) : 1);
  for (const [source, target, weight = 1] of edges) {
    const [from, to] = [codes.get(String(source)), codes.get(String(target))];
    if (from === to && !selfLoops) continue;
    add(from, to, weight);
    if (!directed && from !== to) add(to, from, weight);
  }
  return { rows, codes };
}

const sum = (values) => values.reduce((total, value) => total + value, 0);

/** The power method, with the dangling mass handed to the teleport vector at each step. */
export function referencePageRank({ rows, codes }, { damping = 0.85, from } = {}) {
  const teleport = new Float64Array(rows.length).fill(from ? 0 : 1 / rows.length);
  for (const id of from ?? []) teleport[codes.get(id)] = 1 / from.length;
  const lists = rows.map((row) => [[...row.keys()], [...row.values()], sum([...row.values()])]);
  let scores = teleport;
  for (let left = 1; left > 1e-11; left *= damping) {
    const next = new Float64Array(rows.length);
    let restart = 1 - damping;
    lists.forEach(([targets, weights, total], vertex) => {
      if (total === 0) return void (restart += damping * scores[vertex]);
      const share = (damping * scores[vertex]) / total;
      for (let at = 0; at < targets.length; at++) next[targets[at]] += share * weights[at];
    });
    scores = next.map((score, vertex) => score + restart * teleport[vertex]);
  }
  return scores;
}

export function reachableFrom(rows, starts) {
  const seen = new Set(starts);
  for (const vertex of seen) for (const [next, weight] of rows[vertex]) if (weight > 0) seen.add(next);
  return seen;
}

/**
 * The harmonic scores by direct elimination, lowest degree first, as a map from label to score for each vertex.
 * Removing a vertex joins its neighbours, and needs no subtraction.
 */
export function referenceHarmonic({ rows }, labels) {
  const links = rows.map((row) => new Map(row));
  const known = [...labels.keys()].filter((vertex) => labels[vertex] !== null);
  const left = new Set([...reachableFrom(rows, known)].filter((vertex) => labels[vertex] === null));
  const removed = [];
  for (let most = 1; left.size > 0; most++) {
    for (const vertex of left) {
      if (links[vertex].size > most) continue;
      const total = sum([...links[vertex].values()]);
      for (const [one, weight] of links[vertex]) {
        if (!left.has(one)) continue;
        links[one].delete(vertex);
        for (const [other, second] of links[vertex])
          if (other !== one) links[one].set(other, (links[one].get(other) ?? 0) + (weight * second) / total);
      }
      left.delete(vertex);
      removed.push([vertex, total]);
    }
  }
  const scores = labels.map((label) => new Map(label === null ? [] : [[label, 1]]));
  for (const [vertex, total] of removed.reverse())
    for (const [other, weight] of links[vertex])
      for (const [label, score] of scores[other])
        scores[vertex].set(label, (scores[vertex].get(label) ?? 0) + (score * weight) / total);
  return scores;
}

export function referenceCores({ rows }) {
  const cores = rows.map(() => 0);
  let alive = new Set(rows.keys());
  for (let k = 1; alive.size > 0; k++) {
    for (let before = Infinity; alive.size < before;) {
      before = alive.size;
      alive = new Set([...alive].filter((v) => [...rows[v].keys()].filter((u) => alive.has(u)).length >= k));
    }
    for (const vertex of alive) cores[vertex] = k;
  }
  return cores;
}

export function referenceTriangles({ rows }) {
  return rows.map((row) => {
    const around = [...row.keys()];
    return sum(around.map((one) => around.filter((other) => one < other && rows[one].has(other)).length));
  });
}

/** Every column of a finished run, by its title. */
export function readColumns(sandbox, graph, run) {
  const codes = Array.from({ length: graph.summary.vertices }, (_, code) => code);
  return sandbox.withSession(graph, async (session) =>
    Object.fromEntries(
      columnsOfRun(run).map(({ key, title }) => {
        const column = openVertexColumn(session, key);
        const numbers = () =>
          Array.from(column.read(0, codes.length), (value) => (Number.isNaN(value) ? null : value));
        return [title, column.texts ? valuesAt(column, codes) : numbers()];
      }),
    ),
  );
}

/** With repeats, self-loops, opposite arcs, lone vertices and weights of 0. */
export function untidyGraph(random, size, count) {
  const pick = () => Math.floor(random() ** 2 * size);
  const edges = Array.from({ length: count }, () => [
    pick(),
    pick(),
    random() < 0.1 ? 0 : 10 ** (3 * random() - 1),
  ]);
  return { edges, vertices: Array.from({ length: size }, (_, vertex) => vertex) };
}
