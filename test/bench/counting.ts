// Cliques, small patterns and the motif census against their peers. See docs/reference/benchmarks.md.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { runAnalysis } from '../../electron/analyses/specs.ts';
import { countByFormula } from '../../electron/analyses/mining/counting/count-by-formula.ts';
import { jobOnDataset } from '../../electron/analyses/mining/counting/counting-job.ts';
import { Scope } from '../../electron/common/backend/scope.ts';
import { listBackends } from '../../electron/engine/devices/backends.ts';
import { openCpu } from '../../electron/engine/devices/native/native-backend.ts';
import { hasRealData, readGraph, readJson } from '../support/real-data.ts';
import { shapes } from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';
import { entriesToRead, floorsOf } from './counting-floors.ts';
import { graphMiner, peregrine } from './counting-peers.ts';
import { executeOrder, timeFirstRun, timePreparation, timeProcess } from './counting-waits.ts';
import { median, printTable, timed } from './measure.ts';

const cliqueTask = (size) => ({ cliqueSize: size, wedges: ['up'], known: ({ cliques }) => [cliques[size]] });
const shapeTask = (key, ...wedges) => ({
  shape: shapes[key],
  wedges,
  known: ({ non_induced }) => [non_induced[key]],
});
const tasks = {
  triangles: cliqueTask(3),
  '4-cliques': cliqueTask(4),
  '5-cliques': cliqueTask(5),
  '7-cliques': cliqueTask(7),
  diamonds: shapeTask('diamond', 'up'),
  '4-cycles': shapeTask('cycle4', 'down'),
  houses: shapeTask('house', 'up', 'down'),
  '5-cycles': shapeTask('cycle5', 'up', 'down'),
  '4-motifs': { motifSize: 4, wedges: ['up', 'down'], known: ({ induced_4 }) => Object.values(induced_4) },
};

const largeTasks = ['triangles', '4-cliques', 'diamonds', '4-motifs'];
const cpuTasks = ['4-cliques', '5-cliques', '4-cycles', 'houses', '5-cycles', '4-motifs'];
/** A backend takes the set of its own name, unless `--rows` names others. */
const rowSets = {
  cuda: {
    'rmat-20': largeTasks,
    'rmat-16': ['5-cliques', '4-cycles'],
    facebook: ['7-cliques', 'houses', '5-cycles'],
    'email-enron': ['houses'],
  },
  webgpu: { 'rmat-20': ['triangles', '4-cliques'] },
  cpu: { facebook: cpuTasks, 'email-enron': cpuTasks },
  tenth: { 'rmat-17': largeTasks },
  uniform: { 'uniform-20': [...largeTasks, '5-cliques', '4-cycles'] },
};

const isGenerated = (graphName) => /^(rmat|uniform)-/.test(graphName);

/** The analysis and the parameters that ask for a task. */
function questionOf({ shape, cliqueSize, motifSize }) {
  if (shape) return ['match', { pattern: shape.edges.map(([a, b]) => `v${a}-v${b}`).join(', ') }];
  return cliqueSize ? ['cliques', { size: cliqueSize }] : ['motifs', { size: motifSize }];
}

/** In decimal. */
function countsIn({ subgraphs, counts, motifs }) {
  return motifs?.map(({ count }) => count) ?? Object.values(counts ?? [subgraphs]);
}

async function answer(session, task) {
  if (task.shape) return [String(await countByFormula(session, task.shape, false))];
  const [analysis, parameters] = questionOf(task);
  return countsIn(await runAnalysis(analysis, session, parameters));
}

/** Under Vulkan, an idle card takes some tenths of a second of work to raise its clock. */
const WEBGPU_WARM_UP_MS = 1000;

async function timeTask(session, task, repeats) {
  const counts = await answer(session, task);
  const warmAt = performance.now() + (session.backend.name === 'webgpu' ? WEBGPU_WARM_UP_MS : 0);
  while (performance.now() < warmAt) assert.deepEqual(await answer(session, task), counts);
  const runs = [];
  while (runs.length < repeats) runs.push(await timed(() => answer(session, task)));
  for (const { value } of runs) assert.deepEqual(value, counts);
  return { counts, ms: median(runs.map(({ ms }) => ms)) };
}

/** The same session on the CPU backend, which prepares the graph when it is first asked. */
function onCpu(session, backend) {
  let prepared;
  return { ...session, backend, resident: (slot, key, build) => (prepared ??= build(new Scope(backend))) };
}

/** The answer must equal the reference data's and every peer's; failing those, the CPU backend's. */
async function check(cpuSession, task, counts, expected, peerRuns) {
  const answers = peerRuns.filter((run) => run.counts).map((run) => [run.name, run.counts]);
  if (expected) answers.push(['reference', task.known(expected)]);
  if (answers.length === 0 && !cpuSession) return 'nothing';
  if (answers.length === 0) answers.push(['CPU backend', await answer(cpuSession, task)]);
  const differing = answers.filter(([, other]) => String(other.toSorted()) !== String(counts.toSorted()));
  if (differing.length === 0) return answers.map(([name]) => name).join(', ');
  process.exitCode = 1;
  return `WRONG: ${counts}; ${differing.map(([name, other]) => `${name} has ${other}`).join('; ')}`;
}

const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en', { maximumSignificantDigits: 3 });

function preparationRows(graphName, graph, places) {
  return Object.entries(places).map(([place, { simple, ranking, transfer }]) => ({
    Graph: graphName,
    Vertices: graph.rows.toLocaleString('en'),
    Edges: (graph.entries / 2).toLocaleString('en'),
    'Prepared on': place,
    'Simple graph ms': figure(simple),
    'Ranking ms': figure(ranking),
    'Transfer ms': figure(transfer),
  }));
}

function floorCells(entries, task, copyRate) {
  const { edges, wedges } = floorsOf(entries, task.wedges, copyRate);
  return { 'Edge floor ms': figure(edges), 'Wedge floor ms': figure(wedges) };
}

async function timeWaits(sandbox, dataset, task, counts, processes) {
  const first = await timeFirstRun(sandbox, dataset, ...questionOf(task));
  const { name, peakBytes } = first.run.backend;
  const alone = processes && (await timeProcess(sandbox, first.run));
  for (const { result } of [first.run, alone].filter(Boolean)) assert.deepEqual(countsIn(result), counts);
  return {
    ...(name !== 'cpu' && { 'Device MB': figure(peakBytes[0] / 1e6) }),
    'First run ms': figure(first.ms),
    ...(alone && { 'Weft process ms': figure(alone.ms) }),
  };
}

function peerCells(peerRuns, key, title) {
  return Object.fromEntries(
    peerRuns.map((run) => [`${run.name} ${title}`, `${run.stopped ? '> ' : ''}${figure(run[key])}`]),
  );
}

async function benchGraph(sandbox, graphName, taskNames, { peers, repeats, copyRate, processes }) {
  const expected = isGenerated(graphName) ? undefined : readJson('graphs/expected.json').graphs[graphName];
  const dataset = expected
    ? sandbox.addGraph(...readGraph(`graphs/${expected.files[0]}`))
    : sandbox.addWorkload(graphName);
  const folder = mkdtempSync(path.join(tmpdir(), 'weft-peers-'));
  const cpu = openCpu();
  try {
    const { preparation, measured, entries } = await sandbox.withSession(dataset, async (session) => {
      const cpuSession = session.backend.name === 'cpu' ? undefined : onCpu(session, cpu);
      const graph = session.views.simpleGraph(session.dataset);
      const places = await timePreparation(session, sandbox.choice.threads);
      await jobOnDataset(session);
      const own = [];
      for (const name of taskNames)
        own.push({ task: { name, ...tasks[name] }, ...(await timeTask(session, tasks[name], repeats)) });
      const timers = peers.map((peer) => peer.prepare(graph, folder));
      for (const one of own) {
        one.peerRuns = timers.map((time, peer) => ({ name: peers[peer].name, ...time(one.task) }));
        one.checked = await check(cpuSession, one.task, one.counts, expected, one.peerRuns);
      }
      return {
        preparation: preparationRows(graphName, graph, places),
        measured: own,
        entries: copyRate && entriesToRead(graph),
      };
    });
    const rows = [];
    for (const { task, counts, ms, peerRuns, checked } of measured) {
      const best = peerRuns.toSorted((a, b) => a.ms - b.ms)[0];
      const cells = {
        Graph: graphName,
        Task: task.name,
        'Weft ms': figure(ms),
        ...peerCells(peerRuns, 'ms', 'ms'),
        ...(best && { Ratio: `${best.stopped ? '> ' : ''}${figure(best.ms / ms)}` }),
        ...(entries && floorCells(entries, task, copyRate)),
        ...(await timeWaits(sandbox, dataset, task, counts, processes)),
        ...(processes && peerCells(peerRuns, 'processMs', 'process ms')),
        'Checked against': checked,
      };
      rows.push({ cells, ratio: best?.ms / ms, isBound: best?.stopped });
    }
    return { preparation, rows };
  } finally {
    cpu.close();
    rmSync(folder, { recursive: true });
  }
}

async function benchRows(sandbox, rowSet, settings) {
  const graphs = [];
  for (const [graphName, allTasks] of Object.entries(rowSet)) {
    const taskNames = allTasks.filter((name) => settings.only.test(`${graphName} ${name}`));
    if (taskNames.length === 0) continue;
    if (!hasRealData && !isGenerated(graphName)) console.log(`Skipped ${graphName}: no reference data.`);
    else graphs.push(await benchGraph(sandbox, graphName, taskNames, settings));
  }
  if (graphs.length === 0) return;
  const rows = graphs.flatMap((graph) => graph.rows);
  for (const table of [graphs.flatMap(({ preparation }) => preparation), rows.map(({ cells }) => cells)]) {
    console.log();
    printTable(table);
  }
  if (settings.peers.length === 0) return;
  const mean = Math.exp(rows.reduce((sum, { ratio }) => sum + Math.log(ratio), 0) / rows.length);
  console.log(
    `Geometric mean of the ratios: ${rows.some(({ isBound }) => isBound) ? 'over ' : ''}${figure(mean)}`,
  );
}

async function benchBackend({ name: backend, device }, options) {
  const onGpu = backend !== 'cpu';
  const threads = onGpu ? undefined : Number(options.threads);
  const peerOptions = {
    onGpu,
    threads: Number(options.threads),
    limitSeconds: Number(options['peer-limit']),
  };
  const peers = [
    options.graphminer && graphMiner(options.graphminer, peerOptions),
    options.peregrine && !onGpu && peregrine(options.peregrine, peerOptions),
  ].filter(Boolean);
  console.log(`\nCounting on ${onGpu ? device : `${device.replace(/\d+ threads?/, `${threads} threads`)}`}`);
  if (peers.length === 0)
    console.log('No peer was measured: give --graphminer or --peregrine its built programs.');

  const settings = {
    peers,
    only: new RegExp(options.only),
    repeats: Number(options.repeats),
    copyRate: Number(options['copy-rate']),
    processes: options.processes,
  };
  const sandbox = new Sandbox({ backend, threads });
  try {
    for (const name of (options.rows ?? backend).split(','))
      await benchRows(sandbox, rowSets[name], settings);
  } finally {
    sandbox.close();
  }
}

export async function benchCounting(args: string[]) {
  const { values: options } = parseArgs({
    args,
    options: {
      backend: { type: 'string' },
      threads: { type: 'string', default: '2' },
      repeats: { type: 'string', default: '9' },
      rows: { type: 'string' },
      only: { type: 'string', default: '' },
      graphminer: { type: 'string' },
      peregrine: { type: 'string' },
      'peer-limit': { type: 'string', default: '60' },
      'copy-rate': { type: 'string' },
      processes: { type: 'boolean' },
      // What `--processes` gives to each process that it starts.
      execute: { type: 'string' },
    },
  });
  if (options.execute) return executeOrder(options.execute);
  const unknown = options.rows?.split(',').find((name) => !Object.hasOwn(rowSets, name));
  if (unknown !== undefined)
    throw new Error(`There are no rows "${unknown}". There are: ${Object.keys(rowSets).join(', ')}.`);
  for (const backend of (await listBackends(options.backend ? [options.backend] : undefined)).filter(
    ({ software }) => options.backend || !software,
  )) {
    if (backend.available) await benchBackend(backend, options);
    else console.log(`Skipped counting on ${backend.name}: ${backend.reason}.`);
  }
}
