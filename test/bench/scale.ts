// Whole runs under a memory limit and on several devices, each beside the plain run whose answers it must give.
import { parseArgs } from 'node:util';
import { formatBytes, formatCount, formatSeconds } from '../../electron/common/format.ts';
import { parseBytes } from '../../electron/common/memory/parse-bytes.ts';
import { NETFLIX_TEST_ROWS, NETFLIX_TRAIN_ROWS } from '../../electron/engine/datasets/generate/workloads.ts';
import { Sandbox } from '../support/sandbox.ts';
import { median, printTable, timed } from './measure.ts';

const NETFLIX_ROWS = NETFLIX_TRAIN_ROWS + NETFLIX_TEST_ROWS;
const testFraction = NETFLIX_TEST_ROWS / NETFLIX_ROWS;
const AGREEMENT = 1e-4;

const near = (keys) => (found, expected) =>
  keys.every((key) => Math.abs(found[key] - expected[key]) <= AGREEMENT);
const rmse = {
  agree: near(['trainRmse', 'testRmse']),
  answer: (result) => `RMSE ${result.testRmse.toFixed(6)}`,
};
const exact = (answer) => ({
  agree: (found, expected) => JSON.stringify(found) === JSON.stringify(expected),
  answer,
});

const cases = {
  als: {
    workload: 'netflix-shaped',
    run: ['als', { factors: 100, lambda: 0.048, biases: false, iterations: 10, testFraction }],
    limit: '512MB',
    ...rmse,
  },
  implicit: {
    workload: 'netflix-shaped',
    run: ['implicit-als', { factors: 64, cgSteps: 3, iterations: 5, testFraction: 0.001 }],
    limit: '512MB',
    agree: near(['ndcg', 'recall']),
    answer: (result) => `NDCG ${result.ndcg.toFixed(6)}`,
  },
  cliques: {
    workload: 'rmat-22',
    run: ['cliques', { size: 4 }],
    limit: '128MB',
    ...exact(({ counts }) => counts[4]),
  },
  census: {
    workload: 'rmat-18',
    run: ['motifs', { size: 4 }],
    limit: '64MB',
    ...exact(({ motifs }) => `${motifs.at(-1).count} 4-cliques`),
  },
  pattern: {
    workload: 'rmat-18',
    run: ['match', { pattern: 'a-b, b-c, c-a, c-d, a!-d' }],
    limit: '32MB',
    ...exact(({ subgraphs }) => subgraphs),
  },
  // Over 2^31 training ratings. It takes about 90 GB of host memory and 28 GB of disk, so it runs only when named.
  huge: {
    workload: 'netflix-shaped',
    share: 21.6,
    run: ['als', { factors: 32, lambda: 0.048, iterations: 3, testFraction: 0.001 }],
    limit: '8GB',
    ...rmse,
  },
};

const options = {
  backend: { type: 'string', default: 'auto' },
  only: { type: 'string', default: 'als,implicit,cliques,census,pattern' },
  /** Each in place of the case's own. */
  workload: { type: 'string' },
  share: { type: 'string' },
  limit: { type: 'string' },
  /** Lists of devices, with spaces between them. */
  devices: { type: 'string', default: '0,0 0,0,0' },
};

async function measure(sandbox, dataset, [analysis, parameters]) {
  const ends = [];
  const observer = { record: () => ends.push(performance.now()) };
  const run = await sandbox.run(dataset, analysis, parameters, observer);
  const iterations = ends.slice(1).map((end, at) => end - ends[at]);
  // A count is repeated, since its first run also loads the kernels.
  const ms =
    ends.length > 0
      ? median(iterations)
      : 1000 * (await sandbox.run(dataset, analysis, parameters)).seconds.compute;
  return { run, ms };
}

export async function benchScale(args) {
  const { values } = parseArgs({ args, options });
  const sandbox = new Sandbox();
  const datasets = {};
  const rows = [];
  try {
    for (const name of values.only.split(',')) {
      const given = { ...cases[name], ...values };
      const { workload, limit, agree, answer } = given;
      const share = Number(given.share ?? 1);
      const { value: dataset, ms: making } = await timed(
        () => (datasets[[workload, share]] ??= sandbox.addWorkload(workload, { share })),
      );
      console.log(`${workload}: ${formatCount(dataset.rows)} rows, made in ${formatSeconds(making / 1000)}`);
      const teams = name === 'huge' ? [] : values.devices.split(' ').filter(Boolean);
      const settings = [
        ['unlimited', {}],
        [`limit ${limit}`, { memoryLimit: parseBytes(limit) }],
        ...teams.map((list) => [`devices ${list}`, { devices: list.split(',').map(Number) }]),
      ];
      let plain;
      for (const [setting, more] of settings) {
        sandbox.choice = { backend: values.backend, ...more };
        const { run, ms } = await measure(sandbox, dataset, given.run);
        plain ??= { result: run.result, ms };
        const peak = Math.max(...run.backend.peakBytes);
        const right = agree(run.result, plain.result) && peak <= (more.memoryLimit ?? Infinity);
        if (!right) process.exitCode = 1;
        rows.push({
          case: name,
          setting,
          'iteration or count, ms': ms.toFixed(1),
          slowdown: (ms / plain.ms).toFixed(2),
          'load, compute': [run.seconds.load, run.seconds.compute].map(formatSeconds).join(', '),
          'estimate, peak, reserved': [
            run.backend.estimate.deviceBytes,
            peak,
            Math.max(...(run.backend.reservedBytes ?? [0])),
          ]
            .map(formatBytes)
            .join(', '),
          answer: `${answer(run.result)}${right ? '' : ' WRONG'}`,
        });
        const trained = run.result.trainRows ? `${formatCount(run.result.trainRows)} training ratings; ` : '';
        console.log(`${run.backend.device}; ${trained}${Object.values(rows.at(-1)).join('; ')}`);
      }
    }
  } finally {
    sandbox.close();
  }
  printTable(rows);
}
