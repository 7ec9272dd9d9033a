// Frequent patterns on a prepared graph, beside T-FSM. See docs/reference/benchmarks.md.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { findFrequent } from '../../electron/analyses/mining/frequent/run.ts';
import { hasRealData, readGraph } from '../support/real-data.ts';
import { range } from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';
import { median, printTable, timed } from './measure.ts';

/** 500,000 payments of six kinds among 100,000 accounts of eight. Activity and both labels are skewed. */
function payments() {
  const random = seeded(1);
  const skewed = (bound) => Math.floor(bound * random() ** 2);
  const vertices = range(100_000);
  const edges = range(500_000).map(() => [skewed(vertices.length), skewed(vertices.length)]);
  const labelsFor = (items, count) => items.map(() => String(skewed(count)));
  return [edges, { vertices, labels: labelsFor(vertices, 8), edgeLabels: labelsFor(edges, 6) }];
}

const graphs = {
  hprd: () => readGraph('graphs/hprd/HPRD.graph'),
  citeseer: () => readGraph('graphs/citeseer/citeseer.lg'),
  payments,
};

/**
 * `answer` is the number of patterns and the sum of their supports, as Weft's general search gave them one pattern
 * at a time. T-FSM limits vertices and not edges, so it runs only where `peerVertices` gives the same patterns.
 */
const tasks = [
  { graph: 'hprd', support: 150, maxEdges: 31, answer: [81, 14_240], peerVertices: -1 },
  { graph: 'hprd', support: 145, maxEdges: 31, answer: [124, 20_547], peerVertices: -1 },
  { graph: 'hprd', support: 130, maxEdges: 7, answer: [565, 79_901], peerVertices: 8 },
  { graph: 'hprd', support: 100, maxEdges: 5, answer: [836, 102_970], peerVertices: 6 },
  { graph: 'hprd', support: 50, maxEdges: 4, answer: [1684, 120_428] },
  { graph: 'hprd', support: 130, maxEdges: 13 },
  { graph: 'hprd', support: 120, maxEdges: 10 },
  { graph: 'hprd', support: 20, maxEdges: 4 },
  { graph: 'citeseer', support: 260, maxEdges: 31, peerVertices: -1 },
  { graph: 'citeseer', support: 50, maxEdges: 5, answer: [138, 18_983] },
  { graph: 'citeseer', support: 100, maxEdges: 8, answer: [471, 74_862] },
  { graph: 'citeseer', support: 100, maxEdges: 11 },
  { graph: 'citeseer', support: 50, maxEdges: 7, arcs: true },
  { graph: 'payments', support: 3000, maxEdges: 3 },
  { graph: 'payments', support: 3000, maxEdges: 3, arcs: true },
  { graph: 'payments', support: 2000, maxEdges: 3, arcs: true, edgeLabel: 'label' },
];

const nameOf = ({ graph, support, maxEdges, arcs, edgeLabel }) =>
  `${graph}, support ${support}, ${maxEdges} ${edgeLabel ? 'labelled ' : ''}${arcs ? 'arcs' : 'edges'}`;

/** The simple undirected graph, whose vertices must be numbered from 0. */
function writeForPeer(file, [edges, { labels }]) {
  const pairs = edges.filter(([a, b]) => a !== b).map((edge) => edge.toSorted((a, b) => a - b).join(' '));
  const distinct = [...new Set(pairs)];
  const degrees = labels.map(() => 0);
  for (const pair of distinct) for (const end of pair.split(' ')) degrees[end]++;
  const lines = [
    `t ${labels.length} ${distinct.length}`,
    ...labels.map((label, vertex) => `v ${vertex} ${label} ${degrees[vertex]}`),
    ...distinct.map((pair) => `e ${pair} 1`),
  ];
  writeFileSync(file, `${lines.join('\n')}\n`);
}

/** The milliseconds of mining that it reports. */
function timePeer(program, file, { support, peerVertices }, threads, patterns) {
  const flags = ['-file', file, '-freq', support, '-thread', threads, '-maxNodes', peerVertices];
  const output = execFileSync(program, flags.map(String), { encoding: 'utf8', maxBuffer: 1 << 30 });
  assert.equal(Number(/Frequent Patterns: (\d+)/.exec(output)[1]), patterns, 'T-FSM finds another number');
  return 1000 * Number(/Mining Time: (\S+)/.exec(output)[1]);
}

export async function benchFrequent(args) {
  if (!hasRealData) return console.log('Skipped frequent patterns: there is no reference data.');
  const { values } = parseArgs({
    args,
    options: {
      on: { type: 'string', default: 'cpu' },
      only: { type: 'string', default: '' },
      repeats: { type: 'string', default: '3' },
      peer: { type: 'string' },
    },
  });
  const chosen = tasks.filter((task) => new RegExp(values.only).test(nameOf(task)));
  const rows = chosen.map((task) => ({ task: nameOf(task) }));
  const answers = chosen.map(({ answer }) => answer);
  const folder = mkdtempSync(path.join(tmpdir(), 'weft-frequent-'));
  const repeats = range(Number(values.repeats));
  // As in cpu:2,cuda. Those without an `answer` must agree with the first.
  for (const place of values.on.split(',')) {
    const [backend, threads = availableParallelism()] = place.split(':');
    const sandbox = new Sandbox({ backend, threads: Number(threads) });
    const datasets = {};
    try {
      for (const [at, task] of chosen.entries()) {
        const dataset = (datasets[task.graph] ??= sandbox.addGraph(...graphs[task.graph]()));
        const find = (more) =>
          sandbox.withSession(dataset, (session) => findFrequent(session, { ...task, ...more }));
        await find({ maxEdges: 2 });
        const times = [];
        while (times.length < repeats.length) {
          const { value, ms } = await timed(find);
          const answer = [
            value.patterns.length,
            value.patterns.reduce((sum, { support }) => sum + support, 0),
          ];
          assert.deepEqual(answer, (answers[at] ??= answer), `${place} differs on ${nameOf(task)}`);
          times.push(ms);
        }
        Object.assign(rows[at], { patterns: answers[at][0], [`${place} ms`]: median(times).toFixed(1) });
        if (!values.peer || backend !== 'cpu') continue;
        const file = path.join(folder, `${task.graph}.lg`);
        if (task.peerVertices) writeForPeer(file, graphs[task.graph]());
        const peer =
          task.peerVertices && repeats.map(() => timePeer(values.peer, file, task, threads, answers[at][0]));
        rows[at][`T-FSM:${threads} ms`] = peer ? median(peer) : '';
      }
    } finally {
      sandbox.close();
    }
  }
  rmSync(folder, { recursive: true });
  if (rows.length > 0) printTable(rows);
}
