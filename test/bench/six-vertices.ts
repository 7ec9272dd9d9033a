// Every connected pattern of six vertices, counted as `weft match` would. See docs/reference/benchmarks.md.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { countByPlan } from '../support/pattern-cases.ts';
import { hasRealData, readGraph, readJson } from '../support/real-data.ts';
import { completeGraph, range } from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';
import { printTable, timed } from './measure.ts';

const pairs = completeGraph(6);
const edgesOf = (mask) => pairs.filter((_, at) => mask & (1 << at));
const maskOf = (edges) =>
  edges.reduce(
    (mask, edge) => mask | (1 << pairs.findIndex((pair) => pair.every((end) => edge.includes(end)))),
    0,
  );
const orders = (items) =>
  items.length < 2
    ? [items]
    : items.flatMap((item, at) => orders(items.toSpliced(at, 1)).map((rest) => [item, ...rest]));

function isConnected(edges) {
  const reached = new Set([0]);
  for (const vertex of reached)
    for (const edge of edges) if (edge.includes(vertex)) edge.forEach((end) => reached.add(end));
  return reached.size === 6;
}

/** Sparsest first, each with every way to lay it on its own vertices. */
function connectedPatterns() {
  const seen = new Set();
  const patterns = [];
  for (const mask of range(1 << pairs.length)) {
    if (seen.has(mask)) continue;
    const edges = edgesOf(mask);
    const layouts = new Set(
      orders(range(6)).map((order) => maskOf(edges.map((edge) => edge.map((end) => order[end])))),
    );
    for (const layout of layouts) seen.add(layout);
    const text = edges.map((edge) => edge.map((end) => 'abcdef'[end]).join('-')).join(', ');
    if (isConnected(edges)) patterns.push({ mask, text, size: edges.length, layouts: [...layouts] });
  }
  return patterns.sort((a, b) => a.size - b.size);
}

/** A copy that is not induced lies within an induced copy of a denser pattern. */
function inducedFrom(patterns, subgraphs) {
  const induced = new Map();
  for (const pattern of patterns.toReversed()) {
    let count = subgraphs.get(pattern);
    for (const [{ mask }, copies] of induced)
      count -= BigInt(pattern.layouts.filter((layout) => (layout & ~mask) === 0).length) * copies;
    assert.ok(count >= 0n, `${pattern.text} has ${count} induced copies`);
    induced.set(pattern, count);
  }
  return induced;
}

/** The search's answer, or undefined if it takes too long. */
function searchFor(sandbox, dataset, query, seconds) {
  const [cancel, deadline] = [new CancelFlag(), performance.now() + 1000 * seconds];
  const report = () => performance.now() > deadline && cancel.cancel();
  return countByPlan(sandbox, dataset, query, { cancel, report }).catch((error) => {
    if (error.code !== 'cancelled') throw error;
  });
}

export async function benchSixVertices(args) {
  if (!hasRealData) return console.log('Skipped the six-vertex patterns: there is no reference data.');
  const { values } = parseArgs({
    args,
    options: {
      backend: { type: 'string', default: 'cpu' },
      threads: { type: 'string' },
      graph: { type: 'string', default: 'email-enron' },
      induced: { type: 'string', default: '0' },
      'search-seconds': { type: 'string', default: '0.5' },
    },
  });
  const sandbox = new Sandbox({ backend: values.backend, threads: values.threads && Number(values.threads) });
  try {
    const graph = readGraph(`graphs/${readJson('graphs/expected.json').graphs[values.graph].files[0]}`);
    const dataset = sandbox.addGraph(...graph);
    const rows = [];
    async function count({ text: pattern }, induced) {
      const before = process.cpuUsage();
      const { value, ms } = await timed(() => sandbox.run(dataset, 'match', { pattern, induced }));
      const { user, system } = process.cpuUsage(before);
      const subgraphs = BigInt(value.result.subgraphs);
      const seconds = Number(values['search-seconds']);
      const searched =
        seconds > 0 ? await searchFor(sandbox, dataset, { pattern, induced }, seconds) : undefined;
      assert.equal(subgraphs, searched ?? subgraphs, pattern);
      rows.push({
        pattern,
        induced,
        subgraphs,
        searched: searched !== undefined,
        seconds: (ms / 1000).toFixed(3),
        'processor seconds': ((user + system) / 1e6).toFixed(3),
      });
      return subgraphs;
    }

    const patterns = connectedPatterns();
    const subgraphs = new Map();
    for (const pattern of patterns) subgraphs.set(pattern, await count(pattern, false));
    const induced = inducedFrom(patterns, subgraphs);
    for (const at of range(Number(values.induced))) {
      const pattern = patterns[Math.floor(((at + 0.5) * patterns.length) / Number(values.induced))];
      assert.equal(await count(pattern, true), induced.get(pattern), `${pattern.text}, induced`);
    }
    printTable(rows);
    for (const column of ['seconds', 'processor seconds']) {
      const times = rows.slice(0, patterns.length).map((row) => Number(row[column]));
      const mean = Math.exp(times.reduce((sum, time) => sum + Math.log(time), 0) / times.length);
      console.log(
        `${times.length} patterns, ${column}: geometric mean ${mean.toFixed(3)}, most ${Math.max(...times)}`,
      );
    }
  } finally {
    sandbox.close();
  }
}
