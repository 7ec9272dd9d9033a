// Random graphs and patterns, and the ways into the pattern engine that tests share.
import fc from 'fast-check';
import { countMatches } from '../../electron/analyses/mining/matching/count.ts';
import { matchJob } from '../../electron/analyses/mining/matching/job.ts';
import { joinWords, saveParticipation } from '../../electron/analyses/mining/matching/participation.ts';
import { findPatternProblem } from '../../electron/analyses/mining/pattern/check.ts';
import { vertexName } from '../../electron/analyses/mining/pattern/pattern.ts';
import { completeGraph, range } from './references/counting.ts';

export function dieOf(seed) {
  const rolls = fc.sample(fc.noBias(fc.nat(9999)), { seed, numRuns: 997 });
  let used = 0;
  const below = (count) => rolls[used++ % rolls.length] % count;
  return { seed, below, chance: (p) => below(1000) < p * 1000, pick: (items) => items[below(items.length)] };
}

/** Draws from a seed, since graphs and patterns that match are easier to build than to filter. */
export const dice = fc.noBias(fc.integer()).map(dieOf);

/** Trials that say anything make every program and order come up, and not only the quick ones. */
export function arbitraryPrices({ chance }) {
  return { planning: 1e7, cost: (_, most) => (chance(0.7) ? Math.min(most, 6e9) / 4 : Infinity) };
}

/** Has self-loops, repeated and opposite arcs, and vertices and arcs without labels. */
export function randomGraph({ chance, pick }, size, density) {
  const labels = range(size).map(() => pick(['X', 'X', 'X', 'Y', 'Y', undefined]));
  const arcs = [[0, 0, 'p']];
  for (const pair of completeGraph(size)) {
    for (let more = chance(density); more; more = chance(0.5))
      arcs.push([...(chance(0.5) ? pair : pair.toReversed()), pick(['p', 'p', 'q', undefined])]);
  }
  return { size, labels, arcs };
}

/** Each kind of constraint is either left out or common, so that symmetric patterns come up too. */
export function randomPattern(die, size) {
  const { below, chance, pick } = die;
  const [labelled, directed, edgeLabelled, absent] = range(4).map(() => pick([0, 0, 0.3, 0.8]));
  const [extra, hubs] = [pick([0, 0.15, 0.5, 0.9]), pick([1, 2, 3, size])];
  const edge = ([from, to], isAbsent) => ({
    ...(chance(0.7) ? { from, to } : { from: to, to: from }),
    directed: chance(directed),
    absent: isAbsent,
    label: chance(edgeLabelled) ? pick(['p', 'p', 'q']) : undefined,
  });
  const pattern = {
    vertices: range(size).map((at) => ({
      name: vertexName(at),
      label: chance(labelled) ? pick(['X', 'X', 'Y']) : undefined,
    })),
    edges: range(size - 1).map((at) => edge([below(Math.min(hubs, at + 1)), at + 1], false)),
  };
  for (const pair of completeGraph(size)) {
    const wanted = pair[0] < hubs && chance(extra);
    if (!wanted && !chance(absent / 3)) continue;
    pattern.edges.push(edge(pair, !wanted));
    if (findPatternProblem(pattern)) pattern.edges.pop();
  }
  return pattern;
}

/** Makes the graph's first vertices a match, which a large pattern would seldom have by chance. */
export function plant(graph, { vertices, edges }) {
  const present = edges.filter(({ absent }) => !absent).map(({ from, to, label }) => [from, to, label]);
  graph.arcs = [...graph.arcs.filter(([a, b]) => a === b || Math.max(a, b) >= vertices.length), ...present];
  vertices.forEach(({ label }, at) => (graph.labels[at] = label ?? graph.labels[at]));
}

/** A labelled pattern that the graph has: a tree grown from its first edge, and some edges that close cycles. */
export function patternWithin({ chance, pick }, { labels, arcs }, size) {
  const chosen = [arcs[1][0]];
  const edges = [];
  const leaving = () => arcs.filter(([a, b]) => chosen.includes(a) !== chosen.includes(b));
  while (chosen.length < size && leaving().length > 0) {
    const [a, b] = pick(leaving());
    chosen.push(chosen.includes(a) ? b : a);
    edges.push([a, b]);
  }
  edges.push(...arcs.filter(([a, b]) => a !== b && chosen.includes(a) && chosen.includes(b) && chance(0.1)));
  return {
    vertices: chosen.map((vertex, at) => ({ name: vertexName(at), label: labels[vertex] })),
    edges: edges.map(([a, b]) => ({ from: chosen.indexOf(a), to: chosen.indexOf(b) })),
  };
}

export function addLabelledGraph(sandbox, { size, labels, arcs }) {
  const edges = arcs.map((arc) => arc.slice(0, 2));
  return sandbox.addGraph(edges, { vertices: range(size), labels, edgeLabels: arcs.map((arc) => arc[2]) });
}

/** Gives `body` a job that goes through the search, unless `tuning` says otherwise. */
export function withJob(sandbox, dataset, query, body, { tuning, ...monitor } = {}) {
  return sandbox.withSession(
    dataset,
    (session) =>
      body(
        matchJob(session, { induced: false, ...query }, { formulas: false, decompose: 'never', ...tuning }),
      ),
    monitor,
  );
}

export function countByPlan(sandbox, dataset, query, options) {
  return withJob(sandbox, dataset, query, countMatches, options);
}

/** The subgraphs that each vertex is in, by code. */
export async function participationOf(job, subgraphs) {
  let counts;
  const create = (_name, _type, [vertices, width]) => ({
    write(_, words) {
      counts = range(vertices).map((code) => joinWords(words.subarray(code * width, (code + 1) * width)));
    },
  });
  await saveParticipation(job, subgraphs, { create });
  return counts;
}
