// Bayesian factors beside the same model in Numba, on one split. Weft's time is its whole run, with its evaluation.
import { readFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { Sandbox } from '../support/sandbox.ts';
import { median, printTable } from './measure.ts';
import { runPython } from './python-peer.ts';

/** The first three fields of each line that begins with a digit. */
function readRatings(file) {
  const lines = readFileSync(file, 'utf8').split(/\r?\n/);
  return lines.filter((line) => /^\d/.test(line)).map((line) => line.split(/[\t,]/, 3));
}

export async function benchBayesian(args) {
  const text = (value) => ({ type: 'string', default: value });
  const { values } = parseArgs({
    args,
    options: {
      workload: text('dense-1m'),
      file: text(),
      factors: text('32'),
      iterations: text('30'),
      'test-fraction': text('0.2'),
      backend: text('cpu'),
      threads: text(),
      repeats: text('3'),
      python: text(),
    },
  });
  const { backend, threads, python } = values;
  const sandbox = new Sandbox({ backend, threads: threads && Number(threads) });
  const dataset = values.file
    ? sandbox.addRatings(readRatings(values.file))
    : sandbox.addWorkload(values.workload);
  const rows = [];
  for (const ratedSets of [true, false]) {
    const given = {
      ratedSets,
      factors: Number(values.factors),
      iterations: Number(values.iterations),
      testFraction: Number(values['test-fraction']),
    };
    const { parameters } = await sandbox.run(dataset, 'bayesian', { ...given, iterations: 1 });
    const addRow = (by, runs) => {
      const [seconds, processor] = ['seconds', 'processor'].map((key) => median(runs.map((run) => run[key])));
      rows.push({
        'rated sets': ratedSets,
        by,
        s: seconds.toFixed(2),
        'processor, s': processor.toFixed(2),
        'ms a draw': ((1000 * seconds) / given.iterations / parameters.draws).toFixed(1),
        RMSE: runs[0].rmse.toFixed(4),
      });
    };
    const runs = [];
    while (runs.length < Number(values.repeats)) {
      const spent = process.cpuUsage();
      const { seconds, result } = await sandbox.run(dataset, 'bayesian', given);
      const { user, system } = process.cpuUsage(spent);
      runs.push({ seconds: seconds.compute, processor: (user + system) / 1e6, rmse: result.testRmse });
    }
    addRow('Weft', runs);
    if (!python) continue;
    await sandbox.withSession(dataset, async (session) => {
      const { train, test } = session.views.split(session.dataset, parameters, undefined);
      const tested = {
        'test-offsets': test.offsets,
        'test-indices': test.indices,
        'test-values': test.values,
      };
      const settings = { ...parameters, ...given, items: train.columns };
      addRow('Numba', [runPython(python, 'bayesian_peer.py', 'sample', train, settings, tested)]);
    });
  }
  printTable(rows);
  sandbox.close();
}
