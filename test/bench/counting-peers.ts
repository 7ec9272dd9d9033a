// Runs GraphMiner and Peregrine, built elsewhere, on the graph that Weft was given. `ms` is the time that they
// print, which leaves out reading the graph and preparing it; `processMs` is that of the whole process.
import { spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { median } from './measure.ts';

/** A peer that takes longer than this is run only once. */
const SECONDS_WORTH_REPEATING = 2;

const numbersIn = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

/** Gives `{ ms, processMs, counts }`, or `{ ms, processMs, stopped: true }` with the time limit. */
function measure(program, args, { threads, limitSeconds }, timePattern, countPattern) {
  const env = { ...process.env, OMP_NUM_THREADS: String(threads) };
  const runs = [];
  do {
    const began = performance.now();
    const { stdout, stderr, status, error } = spawnSync(program, args, {
      env,
      encoding: 'utf8',
      timeout: limitSeconds * 1000,
    });
    const processMs = performance.now() - began;
    if (error?.code === 'ETIMEDOUT') return { ms: limitSeconds * 1000, processMs, stopped: true };
    if (error || status !== 0) throw new Error(`${program} failed: ${error?.message ?? stderr}`);
    runs.push({
      processMs,
      seconds: Number(numbersIn(stdout, timePattern)[0]),
      counts: numbersIn(stdout, countPattern),
    });
  } while (runs.length < 3 && runs[0].seconds < SECONDS_WORTH_REPEATING);
  return {
    ms: 1000 * median(runs.map(({ seconds }) => seconds)),
    processMs: median(runs.map(({ processMs }) => processMs)),
    counts: runs[0].counts,
  };
}

const graphMinerPatterns = {
  diamonds: 'diamond',
  '4-cycles': 'rectangle',
  houses: 'house',
  '5-cycles': 'pentagon',
};

function graphMinerCommand(task, onGpu) {
  const kind = onGpu ? 'gpu' : 'omp';
  if (task.motifSize) return [`motif_${kind}_formula`, task.motifSize];
  if (task.cliqueSize === 3) return [`tc_${kind}_base`];
  if (task.cliqueSize) return [`clique_${kind}_base`, task.cliqueSize];
  return [
    onGpu && task.name === 'diamonds' ? 'sgl_gpu_count' : `sgl_${kind}_base`,
    graphMinerPatterns[task.name],
  ];
}

/** A peer's `prepare(graph, folder)` writes the graph in its format, and returns what times a task on it. */
export function graphMiner(bin, options) {
  return {
    name: options.onGpu ? 'G2Miner' : 'GraphMiner',
    prepare(graph, folder) {
      const prefix = path.join(folder, 'graph');
      const offsets = graph.offsets.read();
      const largest = offsets.reduce(
        (most, end, at) => Math.max(most, at && Number(end - offsets[at - 1])),
        0,
      );
      writeFileSync(
        `${prefix}.meta.txt`,
        [graph.rows, graph.entries, 4, 8, 1, 2, largest, 0, 0, 0].join('\n'),
      );
      writeFileSync(`${prefix}.vertex.bin`, offsets);
      writeFileSync(`${prefix}.edge.bin`, graph.indices.read());
      return (task) => {
        const [program, ...args] = graphMinerCommand(task, options.onGpu).map(String);
        const counts = /^(?:total_num\w* =|num_\d+-cliques =|pattern \d+:) (\d+)/gm;
        return measure(
          path.join(bin, program),
          [prefix, ...args],
          options,
          /^runtime.* = ([\d.e-]+)/gm,
          counts,
        );
      };
    },
  };
}

export function peregrine(bin, options) {
  const writeEdges = (file, edges) =>
    writeFileSync(file, edges.map(([a, b]) => `${a + 1} ${b + 1}\n`).join(''));
  return {
    name: 'Peregrine',
    prepare(graph, folder) {
      const [edgeFile, patternFile, converted] = ['edges.txt', 'pattern.graph', 'converted'].map((name) =>
        path.join(folder, name),
      );
      const [offsets, indices] = [graph.offsets.read(), graph.indices.read()];
      const edges = [];
      for (let v = 0; v < graph.rows; v++) {
        for (const other of indices.subarray(Number(offsets[v]), Number(offsets[v + 1])))
          if (v < other) edges.push([v, other]);
      }
      writeEdges(edgeFile, edges);
      mkdirSync(converted);
      const { status, error, stderr } = spawnSync(path.join(bin, 'convert_data'), [edgeFile, converted]);
      if (status !== 0) throw new Error(`Peregrine's convert_data failed: ${error?.message ?? stderr}`);
      return (task) => {
        if (task.shape) writeEdges(patternFile, task.shape.edges);
        const pattern = task.shape
          ? patternFile
          : task.motifSize
            ? `${task.motifSize}-motifs`
            : `${task.cliqueSize}-clique`;
        const args = [converted, pattern, String(options.threads)];
        return measure(
          path.join(bin, 'count'),
          args,
          options,
          /finished after ([\d.e-]+)s/g,
          /^\[.*: (\d+)$/gm,
        );
      };
    },
  };
}
