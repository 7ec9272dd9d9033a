// npm run bench -- import [--python PATH] [--rows 2000000,20000000] [--repeats 3]
// npm run bench -- import --write WORKLOAD FILE            writes a generated workload as text, or as FILE.parquet
// npm run bench -- import --measure FILE [--threads N]       imports a file once, and times each phase
// Each timing is a process of its own, so that its peak memory is its own too.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { withHost } from '../../electron/engine/devices/native/host.ts';
import { MappedArray } from '../../electron/engine/devices/native/mapped-array.ts';
import { importFile } from '../../electron/engine/import/import-file.ts';
import { requireNative } from '../../electron/system/package-root.ts';
import { seeded } from '../support/seeded.ts';
import { median, printTable } from './measure.ts';

const BLOCK_ROWS = 1 << 16;
const [COMMA, SPACE] = Buffer.from(', ');
const MOST_BYTES = 2.5e9;
/** How much more a row may cost in the largest file than in the smallest, and still count as linear. */
const LINEAR_SLACK = 1.5;

const PANDAS = `
import json, resource, sys, time, pandas
start = time.perf_counter()
frame = pandas.read_csv(sys.argv[1])
users, items = (len(pandas.factorize(frame[column])[1]) for column in ("user", "item"))
seconds = time.perf_counter() - start
peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
print(json.dumps(dict(seconds=seconds, peak=peak, rows=len(frame), users=users, items=items, version=pandas.__version__)))
`;

/** Shuffled rows with ids like Amazon's: a user for every 20 rows, and an item for every 100 with a long tail. */
function writeRatings(file, rows) {
  const template = 'A3000000000000,B000000000,0.0,1000000000\n';
  const block = Buffer.from(template.repeat(10_000));
  const symbols = Buffer.from('0123456789ABCDEF');
  let state = 1;
  const random = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    return ((state ^= state << 5) >>> 0) / 2 ** 32;
  };
  const put = (end, digits, base, number) => {
    for (let at = end - 1; at >= end - digits; at--, number = (number / base) >>> 0)
      block[at] = symbols[number % base];
  };
  const scrambled = (number) => Math.imul(number, 0x9e3779b1) >>> 0;
  writeFileSync(file, 'user,item,rating,timestamp\n');
  for (let done = 0; done < rows; done += 10_000) {
    const bytes = template.length * Math.min(10_000, rows - done);
    for (let row = 0; row < bytes; row += template.length) {
      const halfStars = 1 + Math.floor(10 * random());
      put(row + 14, 8, 16, scrambled((random() * rows) / 20));
      put(row + 25, 8, 16, scrambled((random() ** 2 * rows) / 100));
      put(row + 27, 1, 10, halfStars >> 1);
      put(row + 29, 1, 10, 5 * (halfStars & 1));
      put(row + 40, 9, 10, Math.floor(7e8 * random()));
    }
    appendFileSync(file, block.subarray(0, bytes));
  }
}

const workloads = {
  'ratings-100m': ['generateNetflixShaped', { users: 480_000, items: 17_770, ratings: 98_700_000 }],
  'ratings-25m': ['generateNetflixShaped', { users: 162_000, items: 59_000, ratings: 24_000_000 }],
  'ratings-20m': ['generateNetflixShaped', { users: 138_000, items: 27_000, ratings: 20_000_000 }],
  'wide-25m': ['generatePowerLaw', { users: 4_000_000, items: 1_500_000, ratings: 25_000_000 }],
  'dense-1m': ['generateNetflixShaped', { users: 6040, items: 3700, ratings: 1_070_000 }],
  ...Object.fromEntries([10, 12, 15, 16, 20].map((scale) => [`rmat-${scale}`, ['generateRmat', { scale }]])),
};

/** Ratings as shuffled rows of user,item,rating,timestamp, and a graph as an edge list. */
export function writeWorkload(name, file) {
  assert.ok(name in workloads, `The workloads are ${Object.keys(workloads).join(', ')}`);
  const [generator, fields] = workloads[name];
  const pairs = withHost(undefined, (host) => host.call(generator, { ...fields, seed: 1 }));
  const [from, to, values] = [pairs.from, pairs.to, pairs.values].map(
    (array) => array && new MappedArray(array).read(),
  );
  const random = seeded(1);
  const order = new Int32Array(from.length);
  for (let at = 0; at < order.length; at++) {
    const other = Math.floor(random() * (at + 1));
    order[at] = order[other];
    order[other] = at;
  }
  const picked = (column, rows) => {
    const cells = new column.constructor(rows.length);
    for (let at = 0; at < rows.length; at++) cells[at] = column[rows[at]];
    return cells;
  };
  writeFileSync(file, values ? 'user,item,rating,timestamp\n' : '');
  withHost(undefined, (host) => {
    for (let start = 0; start < order.length; start += BLOCK_ROWS) {
      const rows = order.subarray(start, start + BLOCK_ROWS);
      const columns = [{ integers: picked(from, rows) }, { integers: picked(to, rows) }];
      const times = new Int32Array(values ? rows.length : 0);
      for (let at = 0; at < times.length; at++) times[at] = 1e9 + 7e8 * random();
      if (values) columns.push({ floats: picked(values, rows) }, { integers: times });
      const { bytes } = host.call('spellCsv', { rows: rows.length, columns });
      if (!values)
        for (let at = 0; at < bytes.length; at++) bytes[at] = bytes[at] === COMMA ? SPACE : bytes[at];
      appendFileSync(file, bytes);
    }
  });
}

async function writeParquetWorkload(name, file) {
  const text = `${file}.csv`;
  writeWorkload(name, text);
  const database = await requireNative('@duckdb/node-api').DuckDBInstance.create();
  await (await database.connect()).run('COPY (FROM read_csv($1)) TO $2 (FORMAT parquet)', [text, file]);
  rmSync(text);
}

/** Each phase has its seconds on the clock, and those of all threads together. */
async function measureImport(file, threads) {
  const workingFolder = mkdtempSync(path.join(path.dirname(file), 'project-'));
  const now = () => {
    const { user, system } = process.cpuUsage();
    return { seconds: performance.now() / 1000, user: user / 1e6, system: system / 1e6 };
  };
  const marks = [{ stage: 'Opening', ...now() }];
  const report = ({ stage }) => stage === marks.at(-1).stage || marks.push({ stage, ...now() });
  const { rows, summary } = await importFile(
    { file, workingFolder, threads },
    { cancel: new CancelFlag(), report },
  );
  report({});
  const spent = (at, clock) => Number((marks[at + 1][clock] - marks[at][clock]).toFixed(3));
  const phases = marks
    .slice(0, -1)
    .map(
      ({ stage }, at) =>
        `${stage}: ${spent(at, 'seconds')} s (user ${spent(at, 'user')}, system ${spent(at, 'system')})`,
    );
  const seconds = marks.at(-1).seconds - marks[0].seconds;
  console.log(
    JSON.stringify({ seconds, peak: 1024 * process.resourceUsage().maxRSS, rows, ...summary, phases }),
  );
  rmSync(workingFolder, { recursive: true });
}

function summarise(runs) {
  return {
    ...runs[0],
    seconds: median(runs.map(({ seconds }) => seconds)),
    peak: Math.max(...runs.map(({ peak }) => peak)),
  };
}

function compare(file, python, repeats) {
  const run = (program, ...args) => JSON.parse(execFileSync(program, [...args, file], { encoding: 'utf8' }));
  const [ours, theirs] = [[], []];
  for (let repeat = 0; repeat < repeats; repeat++) {
    ours.push(run(process.execPath, process.argv[1], 'import', '--measure'));
    if (python) theirs.push(run(python, '-c', PANDAS));
  }
  const [weft, pandas] = [summarise(ours), python && summarise(theirs)];
  for (const size of pandas ? ['rows', 'users', 'items'] : [])
    assert.equal(weft[size], pandas[size], `The ${size} differ`);
  return { weft, pandas, bytes: statSync(file).size };
}

export async function benchImport(args) {
  const text = (fallback) => ({ type: 'string', default: fallback });
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      python: text(),
      rows: text('2000000,20000000'),
      repeats: text('3'),
      measure: text(),
      threads: text(),
      write: text(),
    },
  });
  if (values.write)
    return (positionals[0].endsWith('.parquet') ? writeParquetWorkload : writeWorkload)(
      values.write,
      positionals[0],
    );
  if (values.measure) return measureImport(values.measure, values.threads && Number(values.threads));

  const folder = mkdtempSync(path.join(tmpdir(), 'weft-bench-'));
  const file = path.join(folder, 'ratings.csv');
  let results;
  try {
    results = values.rows.split(',').map((rows) => {
      writeRatings(file, Number(rows));
      return compare(file, values.python, Number(values.repeats));
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }

  const cost = (side) =>
    side ? `${side.seconds.toFixed(2)} s, ${(side.peak / 1e9).toFixed(2)} GB` : 'give --python';
  printTable(
    results.map(({ weft, pandas, bytes }) => ({
      rows: weft.rows,
      file: `${Math.round(bytes / 1e6)} MB`,
      Weft: cost(weft),
      [`pandas ${pandas?.version ?? ''}`]: cost(pandas),
      ratio: pandas ? `${(pandas.seconds / weft.seconds).toFixed(1)}×` : '',
    })),
  );
  const [first, { weft, pandas }] = [results[0].weft, results.at(-1)];
  const isLinear = (measure) => weft[measure] / weft.rows <= (LINEAR_SLACK * first[measure]) / first.rows;
  assert.ok(!pandas || weft.seconds <= pandas.seconds, 'The import is slower than pandas');
  assert.ok(weft.peak < MOST_BYTES, 'The import takes more than 2.5 GB');
  assert.ok(isLinear('seconds') && isLinear('peak'), 'The import does not grow linearly');
}
