// npm run bench -- centrality [--backend auto] [--threads N] [--igraph PYTHON] [--only REGEX] [--margins]
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { highest } from '../../electron/analyses/graph/vertices/order.ts';
import { readGraph } from '../support/real-data.ts';
import { readColumns } from '../support/references/graph.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';
import { median, printTable } from './measure.ts';
import { runPython } from './python-peer.ts';

const options = {
  backend: { type: 'string', default: 'auto' },
  threads: { type: 'string' },
  /** A Python that has igraph. */
  igraph: { type: 'string' },
  only: { type: 'string', default: '' },
  /** In place of the times: how often a sample's margin holds the exact score. */
  margins: { type: 'boolean' },
};
const MEASURES = ['betweenness', 'closeness', 'eigenvector', 'hits'];
const SEEDS = 20;

const real = (file) => (sandbox) => sandbox.addGraph(...readGraph(`graphs/${file}`));

function withTenths(sandbox) {
  const random = seeded(1);
  const [edges] = readGraph('graphs/ca-grqc/CA-GrQc.txt');
  return sandbox.addGraph(edges.map((edge) => [...edge, Math.ceil(30 * random()) / 10]));
}

const graphs = [
  ['ca-hepph', real('ca-hepph/CA-HepPh.txt'), {}],
  ['facebook', real('facebook/facebook_combined.txt'), {}],
  ['ca-grqc with random lengths', withTenths, { weighted: true }],
  ['rmat-13 as arcs', (sandbox) => sandbox.addWorkload('rmat-13'), { directed: true }],
];

async function measure(sandbox, graph, parameters) {
  const run = await sandbox.run(graph, 'centrality', parameters);
  return { run, columns: Object.values(await readColumns(sandbox, graph, run)) };
}

async function time(sandbox, graph, parameters, python) {
  const runs = [];
  while (runs.length < 3) runs.push(await measure(sandbox, graph, parameters));
  const seconds = median(runs.map(({ run }) => run.seconds.compute));
  if (!python) return { seconds: seconds.toPrecision(3) };
  const settings = runs[0].run.parameters;
  const peer = await sandbox.withSession(graph, async ({ views, dataset }) => {
    const arcs = views.incomingArcs(dataset, { ...settings, least: MEASURES.indexOf(settings.measure) < 2 });
    return runPython(python, 'centrality_peers.py', settings.measure, arcs, settings);
  });
  const errors = runs[0].columns[0].map(
    (score, at) => Math.abs(score - peer.scores[at]) / Math.max(1, score),
  );
  const error = errors.reduce((most, one) => Math.max(most, one));
  assert.ok(error < 1e-7, `${settings.measure} differs from igraph's by ${error}`);
  return {
    seconds: seconds.toPrecision(3),
    igraph: peer.seconds.toPrecision(3),
    ratio: (peer.seconds / seconds).toFixed(1),
    'worst difference': error.toExponential(0),
  };
}

async function coverage(sandbox, graph, parameters) {
  const [exact] = (await measure(sandbox, graph, parameters)).columns;
  const groups = { 'top 20': highest(exact, 20), 'top 500': highest(exact, 500), all: [...exact.keys()] };
  const samples = [];
  for (let seed = 0; seed < SEEDS; seed++)
    samples.push((await measure(sandbox, graph, { ...parameters, sources: 512, seed })).columns);
  return Object.fromEntries(
    Object.entries(groups).map(([name, vertices]) => {
      const held = samples.flatMap(([scores, margins]) =>
        vertices.filter((at) => Math.abs(scores[at] - exact[at]) <= margins[at] + 1e-9 * exact[at]),
      );
      return [name, `${((100 * held.length) / SEEDS / vertices.length).toFixed(0)}%`];
    }),
  );
}

export async function benchCentrality(args) {
  const { values: flags } = parseArgs({ args, options });
  const sandbox = new Sandbox({ backend: flags.backend, threads: flags.threads && Number(flags.threads) });
  const rows = [];
  for (const [name, add, choice] of graphs) {
    let graph;
    for (const measured of MEASURES.slice(0, flags.margins ? 2 : choice.directed ? 4 : 3)) {
      if (!new RegExp(flags.only).test(`${name} ${measured}`)) continue;
      const question = [sandbox, (graph ??= add(sandbox)), { measure: measured, ...choice }];
      const figures = await (flags.margins ? coverage(...question) : time(...question, flags.igraph));
      rows.push({ graph: name, measure: measured, ...figures });
    }
  }
  sandbox.close();
  printTable(rows);
}
