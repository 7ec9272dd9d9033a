// npm run bench -- structure [--graphs rmat-16,planted-16,FILE.txt] [--tasks communities,triads] [--backend cpu] [--python PATH]
// Whole runs on a graph that is already prepared, as the median over seeds, beside igraph.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { Sandbox } from '../support/sandbox.ts';
import { median, printTable } from './measure.ts';
import { runPython } from './python-peer.ts';

const answers = {
  communities: ({ modularity }) => modularity,
  triads: ({ triads }) => Number(triads.find(({ name }) => name === '030T').count),
};

function addGraph(sandbox, source) {
  if (!existsSync(source)) return sandbox.addWorkload(source);
  const lines = readFileSync(source, 'utf8').match(/^\d+\s+\d+/gm);
  return sandbox.addGraph(lines.map((line) => line.split(/\s+/)));
}

export async function benchStructure(args) {
  const defaults = {
    graphs: 'rmat-14,planted-14',
    tasks: 'communities,triads',
    backend: 'auto',
    repeats: '5',
    python: undefined,
  };
  const options = Object.entries(defaults).map(([name, value]) => [name, { type: 'string', default: value }]);
  const { graphs, tasks, backend, python, ...given } = parseArgs({
    args,
    options: Object.fromEntries(options),
  }).values;
  const [sandbox, repeats, rows] = [new Sandbox({ backend }), Number(given.repeats), []];
  for (const source of graphs.split(',')) {
    const graph = addGraph(sandbox, source);
    for (const task of tasks.split(',')) {
      const runs = [];
      for (let seed = 0; seed <= repeats; seed++) runs.push(await sandbox.run(graph, task, { seed }));
      const ms = 1000 * median(runs.slice(1).map(({ seconds }) => seconds.compute));
      const answer = median(runs.slice(1).map(({ result }) => answers[task](result)));
      const peer =
        python &&
        (await sandbox.withSession(graph, async ({ views, dataset }) => {
          const arcs = views.incomingArcs(dataset, { directed: task === 'triads', weighted: false });
          return runPython(python, 'structure_peers.py', task, arcs, { repeats });
        }));
      if (peer)
        assert.ok(
          task === 'triads' ? answer === peer.answer : answer > peer.answer - 0.003,
          `igraph gives ${peer.answer}, not ${answer}`,
        );
      rows.push({
        task,
        graph: path.basename(source),
        on: runs[0].backend.name,
        ms: ms.toFixed(1),
        answer: Number(answer.toFixed(6)),
        ...(peer && {
          'igraph, ms': peer.ms.toFixed(1),
          'its answer': Number(peer.answer.toFixed(6)),
          ratio: (peer.ms / ms).toFixed(1),
        }),
      });
    }
  }
  sandbox.close();
  printTable(rows);
}
