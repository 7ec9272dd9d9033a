// npm run bench -- layout [--backend NAME] [--threads N] [--peer STEPS] [GRAPH…]
// A graph is a workload or a file of the reference data. The peer is graphology's ForceAtlas2 with its own advised
// settings, which reports at each doubling of its steps.
import { parseArgs } from 'node:util';
import { randomWord } from '../../electron/common/random-word.ts';
import { layoutQuality, neighbourSets, placesOf } from '../support/layout-quality.ts';
import { readGraph } from '../support/real-data.ts';
import { Sandbox } from '../support/sandbox.ts';

const MOST_JUDGED_EDGES = 3_000_000;

async function timed(work) {
  const [began, before] = [performance.now(), process.cpuUsage()];
  const value = await work();
  const { user, system } = process.cpuUsage(before);
  return { value, wall: (performance.now() - began) / 1000, processor: (user + system) / 1e6 };
}

function print(name, who, { wall, processor }, quality) {
  const judged = quality ? `, kept ${quality.kept.toFixed(3)}, nearer ${quality.nearer.toFixed(4)}` : '';
  console.log(`${name}, ${who}: ${wall.toFixed(2)} s (${processor.toFixed(2)} s of processor time)${judged}`);
}

async function runPeer(name, sets, steps) {
  const { UndirectedGraph } = (await import('graphology')).default;
  const { default: forceAtlas2 } = await import('graphology-layout-forceatlas2');
  const graph = new UndirectedGraph();
  const place = (seed, vertex) => (randomWord(seed, vertex) / 2 ** 32) * 10 * Math.sqrt(sets.length);
  sets.forEach((_, vertex) => graph.addNode(vertex, { x: place(1, vertex), y: place(2, vertex) }));
  sets.forEach((others, vertex) => others.forEach((other) => other < vertex && graph.addEdge(vertex, other)));
  const settings = forceAtlas2.inferSettings(graph);
  const total = { wall: 0, processor: 0 };
  for (
    let done = 0, next = Math.min(50, steps);
    done < steps;
    done = next, next = Math.min(2 * next, steps)
  ) {
    const { wall, processor } = await timed(() =>
      forceAtlas2.assign(graph, { iterations: next - done, settings }),
    );
    [total.wall, total.processor] = [total.wall + wall, total.processor + processor];
    const [xs, ys] = ['x', 'y'].map((axis) => graph.mapNodes((_, attributes) => attributes[axis]));
    print(name, `ForceAtlas2 after ${next} steps`, total, layoutQuality(sets, xs, ys));
  }
}

export async function benchLayout(args) {
  const text = { type: 'string' };
  const options = { backend: { ...text, default: 'auto' }, threads: text, peer: text };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  for (const name of positionals.length > 0 ? positionals : ['graphs/email-enron/Email-Enron.txt']) {
    const sandbox = new Sandbox({
      backend: values.backend,
      threads: values.threads && Number(values.threads),
    });
    const dataset = name.includes('/') ? sandbox.addGraph(...readGraph(name)) : sandbox.addWorkload(name);
    const { value: run, ...time } = await timed(() => sandbox.run(dataset, 'layout'));
    const sets =
      dataset.rows <= MOST_JUDGED_EDGES &&
      sandbox.read((reader) => {
        const [from, to] = ['from', 'to'].map((end) => reader.dataset(dataset.id)[end].read());
        return neighbourSets(
          dataset.summary.vertices,
          Array.from(from, (source, at) => [source, to[at]]),
        );
      });
    print(
      name,
      `Weft on ${run.backend.device}`,
      time,
      sets && layoutQuality(sets, ...placesOf(sandbox, run)),
    );
    sandbox.close();
    if (sets && values.peer) await runPeer(name, sets, Number(values.peer));
  }
}
