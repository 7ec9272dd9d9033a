// Cliques, small patterns and the motif census against their peers. See docs/performance-mining.md.
import assert from 'node:assert/strict';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { analysisNamed } from '../../electron/analyses/index.ts';
import { countByFormula } from '../../electron/analyses/mining/counting/count-by-formula.ts';
import { jobOnDataset } from '../../electron/analyses/mining/counting/counting-job.ts';
import { Scope } from '../../electron/common/backend/scope.ts';
import { listBackends } from '../../electron/engine/backends.ts';
import { openCpu } from '../../electron/engine/native/native-backend.ts';
import { hasRealData, readGraph, readJson } from '../support/real-data.ts';
import { shapes } from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';
import { graphMiner, peregrine } from './counting-peers.ts';
import { median, printTable, timed } from './measure.ts';

const cliqueTask = (size) => ({ cliqueSize: size, known: ({ cliques }) => [cliques[size]] });
const shapeTask = (key) => ({ shape: shapes[key], known: ({ non_induced }) => [non_induced[key]] });
const tasks = {
  triangles: cliqueTask(3),
  '4-cliques': cliqueTask(4),
  '5-cliques': cliqueTask(5),
  '7-cliques': cliqueTask(7),
  diamonds: shapeTask('diamond'),
  '4-cycles': shapeTask('cycle4'),
  houses: shapeTask('house'),
  '5-cycles': shapeTask('cycle5'),
  '4-motifs': { motifSize: 4, known: ({ induced_4 }) => Object.values(induced_4) },
};

const cpuTasks = ['4-cliques', '5-cliques', '4-cycles', 'houses', '5-cycles', '4-motifs'];
const rowsByBackend = {
  cuda: {
    'rmat-20': ['triangles', '4-cliques', 'diamonds', '4-motifs'],
    'rmat-16': ['5-cliques', '4-cycles'],
    facebook: ['7-cliques', 'houses', '5-cycles'],
    'email-enron': ['houses'],
  },
  webgpu: { 'rmat-20': ['triangles', '4-cliques'] },
  cpu: { facebook: cpuTasks, 'email-enron': cpuTasks },
};

/** The counts, in decimal. */
async function answer(session, { shape, cliqueSize, motifSize }) {
  if (shape) return [String(await countByFormula(session, shape, false))];
  if (cliqueSize)
    return Object.values((await analysisNamed('cliques').run(session, { size: cliqueSize })).counts);
  return (await analysisNamed('motifs').run(session, { size: motifSize })).motifs.map(({ count }) => count);
}

/** The first run warms up. */
async function timeTask(session, task, repeats) {
  const runs = [];
  while (runs.length <= repeats) runs.push(await timed(() => answer(session, task)));
  for (const { value } of runs) assert.deepEqual(value, runs[0].value);
  return { counts: runs[0].value, firstMs: runs[0].ms, ms: median(runs.slice(1).map(({ ms }) => ms)) };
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
  if (answers.length === 0) answers.push(['CPU backend', await answer(cpuSession, task)]);
  const differing = answers.filter(([, other]) => String(other.toSorted()) !== String(counts.toSorted()));
  if (differing.length === 0) return answers.map(([name]) => name).join(', ');
  process.exitCode = 1;
  return `WRONG: ${counts}; ${differing.map(([name, other]) => `${name} has ${other}`).join('; ')}`;
}

const figure = (value) => Number(value.toPrecision(3)).toLocaleString('en');

async function benchGraph(sandbox, graphName, taskNames, { peers, repeats }) {
  const expected = graphName.startsWith('rmat')
    ? undefined
    : readJson('graphs/expected.json').graphs[graphName];
  const dataset = expected
    ? sandbox.addGraph(...readGraph(`graphs/${expected.files[0]}`))
    : sandbox.addWorkload(graphName);
  const folder = mkdtempSync(path.join(tmpdir(), 'weft-peers-'));
  const cpu = openCpu();
  try {
    return await sandbox.withSession(dataset, async (session) => {
      const cpuSession = onCpu(session, cpu);
      const graph = session.views.simpleGraph(session.dataset);
      const prepared = await timed(() => jobOnDataset(session));
      const own = [];
      for (const name of taskNames) own.push(await timeTask(session, tasks[name], repeats));
      const timers = peers.map((peer) => peer.prepare(graph, folder));
      const rows = [];
      for (const [at, name] of taskNames.entries()) {
        const { counts, ms, firstMs } = own[at];
        const task = { name, ...tasks[name] };
        const peerRuns = timers.map((time, peer) => ({ name: peers[peer].name, ...time(task) }));
        const best = peerRuns.toSorted((a, b) => a.ms - b.ms)[0];
        const cells = {
          Graph: graphName,
          Task: name,
          'Prepare ms': figure(prepared.ms),
          'First ms': figure(firstMs),
          'Weft ms': figure(ms),
          ...Object.fromEntries(
            peerRuns.map((run) => [`${run.name} ms`, `${run.stopped ? '> ' : ''}${figure(run.ms)}`]),
          ),
          ...(best && { Ratio: `${best.stopped ? '> ' : ''}${figure(best.ms / ms)}` }),
          'Checked against': await check(cpuSession, task, counts, expected, peerRuns),
        };
        rows.push({ cells, ratio: best?.ms / ms, isBound: best?.stopped });
      }
      return rows;
    });
  } finally {
    cpu.close();
    rmSync(folder, { recursive: true });
  }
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

  const sandbox = new Sandbox({ backend, threads });
  const rows = [];
  try {
    for (const [graphName, allTasks] of Object.entries(rowsByBackend[options.rows ?? backend])) {
      const taskNames = allTasks.filter((name) => new RegExp(options.only).test(`${graphName} ${name}`));
      if (taskNames.length === 0) continue;
      if (!hasRealData && !graphName.startsWith('rmat'))
        console.log(`Skipped ${graphName}: no reference data.`);
      else
        rows.push(
          ...(await benchGraph(sandbox, graphName, taskNames, { peers, repeats: Number(options.repeats) })),
        );
    }
  } finally {
    sandbox.close();
  }
  if (rows.length === 0) return;
  printTable(rows.map(({ cells }) => cells));
  if (peers.length === 0) return;
  const mean = Math.exp(rows.reduce((sum, { ratio }) => sum + Math.log(ratio), 0) / rows.length);
  console.log(
    `Geometric mean of the ratios: ${rows.some(({ isBound }) => isBound) ? 'over ' : ''}${figure(mean)}`,
  );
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
    },
  });
  for (const backend of (await listBackends(options.backend ? [options.backend] : undefined)).filter(
    ({ software }) => options.backend || !software,
  )) {
    if (backend.available) await benchBackend(backend, options);
    else console.log(`Skipped counting on ${backend.name}: ${backend.reason}.`);
  }
}
