// PageRank, the vertex measures and the vertex table on a generated graph.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { tablePage } from '../../electron/engine/datasets/table.ts';
import { columnsOfRun } from '../../electron/analyses/graph/vertices/columns.ts';
import { listBackends } from '../../electron/engine/devices/backends.ts';
import { Sandbox } from '../support/sandbox.ts';
import { median, printTable, timed } from './measure.ts';
import { runPython } from './python-peer.ts';

async function timeTable(sandbox, graph, ranking) {
  const [{ key: column }] = columnsOfRun(ranking);
  const sorted = { columns: [column], sort: { column, direction: 'descending' }, search: '' };
  const questions = {
    sort: sorted,
    'another page': sorted,
    filter: { ...sorted, where: ['Degree >= 10'] },
    'first search': { ...sorted, search: '123' },
    'next search': { ...sorted, search: '1234' },
  };
  const row = { vertices: graph.summary.vertices };
  for (const [name, query] of Object.entries(questions)) {
    const { ms } = await timed(() =>
      sandbox.withSession(graph, (session) =>
        tablePage(session, { project: sandbox.project.contents, query, start: 100, count: 12 }),
      ),
    );
    row[name] = `${ms.toFixed(0)} ms`;
  }
  printTable([row]);
}

/** PyTorch takes the fewest plain iterations that reach Weft's tolerance. */
async function timeTorch(sandbox, graph, python, { parameters, result, seconds }) {
  const { ms, iterations, top } = await sandbox.withSession(graph, async ({ views, dataset }) => {
    const arcs = views.incomingArcs(dataset, parameters);
    const settings = { ...parameters, vertices: arcs.rows, repeats: 5 };
    return runPython(python, 'torch_peers.py', 'pagerank', arcs, settings);
  });
  top.forEach((score, at) => assert.ok(Math.abs(score - result.scores[at].score) < 1e-8));
  printTable([
    { PageRank: 'Weft', iterations: result.iterations, ms: (1000 * seconds.compute).toFixed(1) },
    { PageRank: 'PyTorch', iterations, ms: ms.toFixed(1) },
  ]);
}

export async function benchGraph(args) {
  const text = (value) => ({ type: 'string', default: value });
  const { values } = parseArgs({
    args,
    options: { workload: text('rmat-20'), repeats: text('3'), backends: text('cuda,cpu'), torch: text() },
  });
  let agreed;
  for (const { name: backend, available, device } of await listBackends(values.backends.split(','))) {
    if (!available) continue;
    const sandbox = new Sandbox({ backend });
    const graph = sandbox.addWorkload(values.workload);
    const from = sandbox.read((reader) => reader.dataset(graph.id).ids('vertices').slice(0, 8));
    const tasks = {
      PageRank: ['pagerank'],
      'PageRank from 8 vertices, separately': ['pagerank', { from, separately: true }],
      'Vertex measures': ['measures'],
    };
    const [rows, last] = [[], []];
    for (const [task, request] of Object.entries(tasks)) {
      const runs = [];
      for (let at = 0; at <= Number(values.repeats); at++) runs.push(await sandbox.run(graph, ...request));
      const compute = 1000 * median(runs.slice(1).map(({ seconds }) => seconds.compute));
      const { iterations = '–', converged = true } = runs[0].result;
      assert.ok(converged);
      rows.push({
        task,
        device,
        iterations,
        'first load, ms': (1000 * runs[0].seconds.load).toFixed(0),
        'compute, ms': compute.toFixed(0),
      });
      console.error(Object.values(rows.at(-1)).join('; '));
      last.push(runs.at(-1));
    }
    printTable(rows);
    if (values.torch && backend === 'cuda') await timeTorch(sandbox, graph, values.torch, last[0]);
    agreed ??= last;
    assert.deepEqual(last[2].result, agreed[2].result);
    last[0].result.scores.forEach(({ score }, at) =>
      assert.ok(Math.abs(score - agreed[0].result.scores[at].score) < 1e-8),
    );
    await timeTable(sandbox, graph, last[0]);
    sandbox.close();
  }
}
