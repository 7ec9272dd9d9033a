import { parseArgs } from 'node:util';
import { factorScorer } from '../../electron/analyses/recommenders/factors/factor-scorer.ts';
import { Alternation } from '../../electron/analyses/recommenders/least-squares/alternation.ts';
import {
  implicitLoss,
  ridgeDiagonals,
} from '../../electron/analyses/recommenders/models/implicit-als/loss.ts';
import { loadModel } from '../../electron/analyses/recommenders/factors/model-arrays.ts';
import { solverSettings } from '../../electron/analyses/recommenders/least-squares/solver-settings.ts';
import { START_SCALE, startModel } from '../../electron/analyses/recommenders/least-squares/start.ts';
import { splitOf } from '../../electron/analyses/recommenders/split/split.ts';
import { residentTrainingMatrix } from '../../electron/analyses/recommenders/least-squares/training-matrix.ts';
import { als } from '../../electron/analyses/recommenders/models/als/spec.ts';
import { implicitAls } from '../../electron/analyses/recommenders/models/implicit-als/spec.ts';
import { uploadChunk } from '../../electron/common/backend/upload-chunk.ts';
import { openBackend } from '../../electron/engine/devices/backends.ts';
import { NETFLIX_TEST_ROWS, NETFLIX_TRAIN_ROWS } from '../../electron/engine/datasets/generate/workloads.ts';
import { Sandbox } from '../support/sandbox.ts';
import { runPeer } from './als-peer.ts';
import { median, printTable, timed } from './measure.ts';

const NETFLIX_TEST_SHARE = NETFLIX_TEST_ROWS / (NETFLIX_TRAIN_ROWS + NETFLIX_TEST_ROWS);
const EXPLICIT = { lambda: 0.048, biases: false, iterations: 10, testFraction: NETFLIX_TEST_SHARE };
const IMPLICIT = { lambda: 30, cgSteps: 3, iterations: 5 };

const options = {
  backend: { type: 'string', default: 'auto' },
  threads: { type: 'string' },
  /** In place of each model's own. */
  workload: { type: 'string' },
  /** Scales the workloads down. */
  share: { type: 'string', default: '1' },
  /** Factor counts, as in 16,50,200. An empty list leaves that model out. */
  explicit: { type: 'string', default: '100' },
  implicit: { type: 'string', default: '64,128' },
  /** More run parameters, as JSON. */
  set: { type: 'string', default: '{}' },
  /** Leaves out the whole run, which trains once more. */
  brief: { type: 'boolean', default: false },
  'explicit-peer': { type: 'string' },
  'implicit-peer': { type: 'string' },
};

const afterWarmUp = (times) => median(times.slice(1));

async function trainedOnly({ backend, scope }, counts) {
  return scope.own(
    await uploadChunk(
      backend,
      'int32',
      counts.read().map((count, code) => (count > 0 ? code : -1)),
    ),
  );
}

async function measure(session, clock, implicit, parameters, peer) {
  const { backend, scope, views } = session;
  const { factors, lambda, seed } = parameters;
  const split = splitOf(session, parameters);
  const values = implicit ? views.confidenceWeights(split, parameters) : split.train;
  const matrix = await residentTrainingMatrix(session, { split }, [split.key, implicit], () => values);
  const test = !implicit && {
    matrix: scope.own(await backend.uploadCsr(split.test)),
    userMap: await trainedOnly(session, split.profile.userCounts),
    itemMap: await trainedOnly(session, split.profile.itemCounts),
  };
  const shape = {
    users: values.rows,
    items: values.columns,
    factors,
    biases: !!parameters.biases,
    mean: split.profile.mean,
  };
  const model = await startModel(session, split, shape, parameters);
  const gram = implicit ? scope.own(await backend.allocate('float32', factors ** 2)) : undefined;
  const ridge = { lambda, ridgeExponent: implicit ? 0 : 1 };
  const alternation = new Alternation(backend, matrix, solverSettings(parameters, ridge), gram);
  const quality = async (trained) =>
    implicit
      ? implicitLoss(
          backend,
          trained,
          matrix.byUser,
          await ridgeDiagonals(session, split.profile, ridge),
          gram,
        )
      : Math.sqrt((await backend.predictionErrors({ ...test, model: trained })).squared / split.test.entries);

  const loading = await backend.memoryUse();
  const times = [];
  while (times.length < parameters.iterations) times.push((await timed(() => alternation.iterate(model))).ms);
  const training = await backend.memoryUse();
  const ours = await quality(model);
  const theirs =
    peer &&
    (await runPeer(
      peer,
      values,
      views.randomItemFactors(split, factors, START_SCALE, seed),
      parameters,
      async (arrays) => quality(await loadModel(backend, scope, shape, arrays)),
    ));
  if (theirs && !(ours - theirs.quality < (implicit ? 0.001 * ours : 0.001))) {
    console.error(`Weft's model is worse than the peer's: ${ours} against ${theirs.quality}.`);
    process.exitCode = 1;
  }
  if (implicit && backend.name !== 'cpu') await rankEveryUser(backend, model, matrix.byUser);

  return {
    model: `${implicit ? 'implicit' : 'explicit'} f=${factors}`,
    data: session.dataset.record.name,
    arithmetic: alternation.arithmetic,
    'load s': clock.seconds.toFixed(2),
    'iteration ms': afterWarmUp(times).toFixed(1),
    'peer ms': theirs ? afterWarmUp(theirs.times).toFixed(1) : 'no peer given',
    ratio: theirs ? (afterWarmUp(theirs.times) / afterWarmUp(times)).toFixed(1) : '',
    'RMSE or loss': ours.toPrecision(6),
    "peer's": theirs?.quality.toPrecision(6) ?? '',
    'peak GB loading, training': [loading, training]
      .map(({ peakBytes }) => (peakBytes / 1e9).toFixed(2))
      .join(', '),
  };
}

async function rankEveryUser(backend, model, skip) {
  const users = Int32Array.from({ length: model.users.rows }, (_, user) => user);
  const before = (await backend.memoryUse()).bytes;
  const filter = { allowed: new Uint8Array(model.items.rows).fill(1), skip: { onDevice: async () => skip } };
  let listed = 0;
  const { ms } = await timed(async () => {
    for await (const page of factorScorer(backend, model).topK(users, 10, filter))
      listed += page.items.length / 10;
  });
  const extra = ((await backend.memoryUse()).peakBytes - before) / 1e6;
  console.log(
    `Top 10 of ${listed} users, f=${model.factors}: ${ms.toFixed(0)} ms, in ${extra.toFixed(1)} MB more`,
  );
}

async function timeWholeRun(sandbox, dataset, parameters) {
  sandbox.workspace.close();
  const { seconds, result } = await sandbox.run(dataset, 'als', parameters);
  const times = `${seconds.load.toFixed(2)} s to open the device and load, ${seconds.compute.toFixed(2)} s to compute`;
  console.log(
    `A whole run, f=${parameters.factors}, with its RMSE curve and baselines: ${times}; test RMSE ${result.testRmse.toFixed(4)}`,
  );
}

export async function benchAls(args) {
  const { values } = parseArgs({ args, options });
  const choice = { backend: values.backend, threads: values.threads && Number(values.threads) };
  const { backend } = await openBackend(choice);
  backend.close();
  console.log(
    `ALS on ${backend.name}: ${backend.device}. An iteration's time is the median after one warm-up.`,
  );

  const sandbox = new Sandbox(choice);
  const datasets = {};
  const workload = (name) => (datasets[name] ??= sandbox.addWorkload(name, { share: Number(values.share) }));
  const rows = [];
  try {
    for (const kind of ['explicit', 'implicit']) {
      const implicit = kind === 'implicit';
      const onPowerLaw = implicit && backend.name === 'cpu';
      const base = implicit ? { ...IMPLICIT, testFraction: onPowerLaw ? 0 : NETFLIX_TEST_SHARE } : EXPLICIT;
      for (const [at, factors] of values[kind].split(',').filter(Boolean).map(Number).entries()) {
        const dataset = workload(values.workload ?? (onPowerLaw ? 'power-law-10m' : 'netflix-shaped'));
        const parameters = (implicit ? implicitAls : als).parameters.parse({
          ...base,
          factors,
          ...JSON.parse(values.set),
        });
        rows.push(
          await sandbox.withSession(dataset, (session, { clock }) =>
            measure(session, clock, implicit, parameters, values[`${kind}-peer`]),
          ),
        );
        if (at === 0 && !implicit && !values.brief && backend.name !== 'cpu')
          await timeWholeRun(sandbox, dataset, parameters);
      }
    }
  } finally {
    sandbox.close();
  }
  printTable(rows);
}
