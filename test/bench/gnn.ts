import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { splitOf } from '../../electron/analyses/recommenders/split/split.ts';
import { dataFolder, readNumberedRows } from '../support/real-data.ts';
import { Sandbox } from '../support/sandbox.ts';
import { median, printTable } from './measure.ts';
import { isNewUser, newUserErrors } from './new-users.ts';
import { runPython } from './python-peer.ts';

const U1_TEST_ROWS = 20_000;

const options = {
  backend: { type: 'string', default: 'auto' },
  threads: { type: 'string' },
  /** Names from `cases`, or a generated workload with its model, as in power-law-10m:lightgcn. */
  data: { type: 'string', default: 'ml-100k,ml-latest-small,lastfm-2k' },
  seeds: { type: 'string', default: '1' },
  /** Run parameters, as JSON. Each one that is given is a setting to try. */
  set: { type: 'string', multiple: true, default: ['{}'] },
  'ml-100k': { type: 'string', default: path.join(dataFolder, 'ratings/ml-100k/ml-100k.inter') },
  /** Trains the rating models without a tenth of the users, and predicts for those from a few ratings. */
  'new-users': { type: 'boolean' },
  /** A Python that has PyTorch, which then trains the same network on the same rows. */
  torch: { type: 'string' },
  /** Prints every so many epochs. */
  trace: { type: 'string' },
};

const givenSplit = (name) => () => {
  const files = ['train', 'test'].map((part) => `ratings/${name}/split/${part}.tsv`);
  return existsSync(path.join(dataFolder, files[0])) && files.map(readNumberedRows);
};

function splitU1(flags) {
  if (!existsSync(flags['ml-100k'])) return false;
  const lines = readFileSync(flags['ml-100k'], 'utf8').trim().split(/\r?\n/).slice(1);
  const rows = lines.map((line) => line.split('\t').slice(0, 3));
  return [rows.slice(U1_TEST_ROWS), rows.slice(0, U1_TEST_ROWS)];
}

const cases = {
  'ml-100k': { model: 'star-gcn', read: splitU1, target: 0.902 },
  'ml-latest-small': { model: 'star-gcn', read: givenSplit('ml-latest-small'), target: 0.825 },
  'lastfm-2k': { model: 'lightgcn', read: givenSplit('lastfm-2k'), target: 0.198 },
};

const scoring = {
  'star-gcn': { test: 'testRmse', validation: 'validationRmse', meets: (score, target) => score <= target },
  lightgcn: { test: 'recall', validation: 'validationNdcg', meets: (score, target) => score >= target },
};

function load(sandbox, name, flags) {
  if (!cases[name]) {
    const [workload, model = 'star-gcn'] = name.split(':');
    return { model, dataset: sandbox.addWorkload(workload), given: { testFraction: 0.01 } };
  }
  const parts = cases[name].read(flags);
  if (!parts) return undefined;
  const [dataset, test] = parts.map((rows) => sandbox.addRatings(rows));
  return { ...cases[name], dataset, given: { testDataset: test.id } };
}

function peerEpochMs(sandbox, dataset, python, { analysis, parameters, result }) {
  return sandbox.withSession(dataset, async (session) => {
    const { train } = splitOf(session, parameters);
    const shape = { users: train.rows, items: train.columns, steps: result.stepsPerEpoch };
    const repeats = Math.min(parameters.epochs - 1, 9);
    return runPython(python, 'torch_peers.py', analysis, train, { ...parameters, ...shape, repeats }).ms;
  });
}

async function measure(sandbox, { model, dataset, given, target }, parameters, { trace, torch }) {
  const { test, validation, meets } = scoring[model];
  const ends = [];
  const run = await sandbox.run(
    dataset,
    model,
    { ...given, ...parameters },
    {
      record(point) {
        ends.push(performance.now());
        if (point.iteration % trace === 0)
          console.error(point.iteration, point[validation]?.toFixed(4), point[test]?.toFixed(4));
      },
    },
  );
  const { result, seconds } = run;
  const isMet = target === undefined || meets(result[test], target);
  if (!isMet) process.exitCode = 1;
  const epochMs = median(ends.slice(1).map((end, at) => end - ends[at])) || 1000 * seconds.compute;
  const peerMs = torch && (await peerEpochMs(sandbox, dataset, torch, run));
  return {
    device: run.backend.name,
    validation: result[validation]?.toFixed(4) ?? '',
    test: result[test]?.toFixed(4) ?? '',
    target: target === undefined ? '' : `${target} ${isMet ? 'met' : 'MISSED'}`,
    'epoch kept': `${result.keptIteration} of ${ends.length}`,
    steps: result.stepsPerEpoch,
    'ms an epoch': epochMs.toFixed(1),
    ...(torch && { PyTorch: peerMs.toFixed(1), ratio: (peerMs / epochMs).toFixed(2) }),
    's in all': seconds.compute.toFixed(1),
  };
}

async function benchNewUsers(sandbox, name, flags) {
  const all = cases[name].model === 'star-gcn' && cases[name].read(flags);
  if (!all) return [];
  const dataset = sandbox.addRatings(all.flat().filter((row) => !isNewUser(row)));
  const rows = [];
  for (const [model, set] of [['als', '{}'], ...flags.set.map((given) => ['star-gcn', given])]) {
    const run = await sandbox.run(dataset, model, { testFraction: 0, ...JSON.parse(set) });
    rows.push({
      data: name,
      model,
      set,
      ...(await newUserErrors(sandbox, run, all.flat().filter(isNewUser))),
    });
  }
  return rows;
}

/** Trains each graph recommender to the end, and holds its test score to its target. */
export async function benchGnn(args) {
  const { values: flags } = parseArgs({ args, options });
  const sandbox = new Sandbox({ backend: flags.backend, threads: flags.threads && Number(flags.threads) });
  const rows = [];
  try {
    for (const name of flags.data.split(',')) {
      if (flags['new-users']) {
        rows.push(...(await benchNewUsers(sandbox, name, flags)));
        continue;
      }
      const loaded = load(sandbox, name, flags);
      if (!loaded) console.log(`Skipped ${name}: its data is not here.`);
      for (const set of loaded ? flags.set : []) {
        for (const seed of flags.seeds.split(',').map(Number)) {
          const measured = await measure(sandbox, loaded, { seed, ...JSON.parse(set) }, flags);
          rows.push({ data: name, model: loaded.model, set, seed, ...measured });
          console.error(Object.values(rows.at(-1)).join('  '));
        }
      }
    }
  } finally {
    sandbox.close();
  }
  if (rows.length > 0) printTable(rows);
}
