import { parseArgs } from 'node:util';
import { splitOf } from '../../electron/analyses/recommenders/split/split.ts';
import { als } from '../../electron/analyses/recommenders/models/als/spec.ts';
import { NETFLIX_TEST_ROWS, NETFLIX_TRAIN_ROWS } from '../../electron/engine/datasets/generate/workloads.ts';
import { MappedArray } from '../../electron/engine/devices/native/mapped-array.ts';
import { Sandbox } from '../support/sandbox.ts';
import { median, printTable, timed } from './measure.ts';
import { runPython } from './python-peer.ts';

const SAMPLES = 200;
const options = {
  backend: { type: 'string', default: 'auto' },
  share: { type: 'string', default: '1' },
  width: { type: 'string', default: '64' },
  repeats: { type: 'string', default: '9' },
  /** A Python that has PyTorch. */
  torch: { type: 'string' },
};

async function sampleOf(backend, array) {
  const values = [];
  for (let at = 0; at < SAMPLES; at++) {
    values.push((await backend.read(array, Math.floor((at * array.length) / SAMPLES), 1))[0]);
  }
  return values;
}

/** Times each operation on one side's matrix, and samples its result. */
async function measureSide({ backend, scope }, matrix, [rowTable, columnTable, vector], width, repeats) {
  const floats = async (length) => scope.own(await backend.allocate('float32', length));
  const [scores, table, column] = [
    await floats(matrix.entries),
    await floats(matrix.rows * width),
    await floats(matrix.rows),
  ];
  let turned;
  const operations = {
    'edge score': [
      () => backend.edgeScore({ matrix, width, rowTable, columnTable, score: 'dot', result: scores }),
      () => scores,
    ],
    'matrix × dense': [
      () => backend.multiplyDense({ matrix, width, table: columnTable, result: table }),
      () => table,
    ],
    'matrix × vector': [() => backend.multiplyVector({ matrix, vector, result: column }), () => column],
    transpose: [
      async () => {
        if (turned) backend.release(turned);
        turned = await backend.transpose({ matrix });
      },
      () => scope.own(turned).indices,
    ],
  };
  const measured = {};
  for (const [name, [run, result]] of Object.entries(operations)) {
    const times = [];
    // WebGPU queues its work, and a read waits for it.
    const finish = () => backend.name === 'webgpu' && backend.read(column, 0, 1);
    while (times.length <= repeats) times.push((await timed(() => run().then(finish))).ms);
    measured[name] = {
      ms: median(times.slice(1)),
      firstMs: times[0],
      sample: await sampleOf(backend, result()),
    };
  }
  return measured;
}

function agree(ours, theirs, tolerance) {
  const size = Math.max(...theirs.map(Math.abs));
  return ours.every((value, at) => Math.abs(value - theirs[at]) <= tolerance * size);
}

async function measure(session, { width, repeats, torch }) {
  const { backend, scope } = session;
  const testFraction = NETFLIX_TEST_ROWS / (NETFLIX_TRAIN_ROWS + NETFLIX_TEST_ROWS);
  const { train } = splitOf(session, als.parameters.parse({ testFraction }));
  const byUser = scope.own(await backend.uploadCsr(train));
  const byItem = scope.own(await backend.transpose({ matrix: byUser }));
  const tables = {};
  const randomTable = async (name, length) => {
    const table = scope.own(await backend.allocate('float32', length));
    await backend.elementwise({ operation: 'replace', left: table, right: 0.3, result: table });
    await backend.dropout({ source: table, rate: 0.4, seed: length % 2 ** 32, result: table });
    await backend.download(table, (tables[name] = MappedArray.allocate('float32', length)));
    return table;
  };
  const [users, items] = [
    await randomTable('users', byUser.rows * width),
    await randomTable('items', byItem.rows * width),
  ];
  const ours = {
    users: await measureSide(
      session,
      byUser,
      [users, items, await randomTable('per-item', byItem.rows)],
      width,
      repeats,
    ),
    items: await measureSide(
      session,
      byItem,
      [items, users, await randomTable('per-user', byUser.rows)],
      width,
      repeats,
    ),
  };
  const settings = { width, repeats, samples: SAMPLES };
  const theirs = torch && runPython(torch, 'torch_peers.py', 'sparse', train, settings, tables);
  return { ours, device: backend.device, theirs };
}

export async function benchSparse(args) {
  const { values } = parseArgs({ args, options });
  const sandbox = new Sandbox({ backend: values.backend });
  try {
    const dataset = sandbox.addWorkload('netflix-shaped', { share: Number(values.share) });
    const settings = { width: Number(values.width), repeats: Number(values.repeats), torch: values.torch };
    const { ours, theirs, device } = await sandbox.withSession(dataset, (session) =>
      measure(session, settings),
    );
    console.log(`Sparse operations on ${device}, f=${values.width}. Medians after one warm-up.`);
    const ratios = [];
    const rows = Object.entries(ours).flatMap(([side, measured]) =>
      Object.entries(measured).map(([operation, { ms, firstMs, sample }]) => {
        const peer = theirs?.[side][operation];
        if (peer) ratios.push(peer.ms / ms);
        if (peer && !agree(sample, peer.sample, operation === 'transpose' ? 0 : 1e-4)) {
          console.error(`The results of ${operation} on ${side} differ from the peer's.`);
          process.exitCode = 1;
        }
        return {
          operation,
          'rows are': side,
          ms: ms.toPrecision(3),
          'first call': firstMs.toPrecision(3),
          'peer ms': peer?.ms.toPrecision(3) ?? 'no peer given',
          ratio: peer ? ratios.at(-1).toFixed(2) : '',
        };
      }),
    );
    printTable(rows);
    if (theirs)
      console.log(`Geometric mean: ${(ratios.reduce((a, b) => a * b) ** (1 / ratios.length)).toFixed(2)}×`);
  } finally {
    sandbox.close();
  }
}
