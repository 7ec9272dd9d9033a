// npm run bench -- temporal [--rows 10000000] [--days 30] [--backend cpu] [--threads N] [--as-written] [--no-peer]
// Directed 3- to 5-cycles in order of time and within a window, beside DuckDB's joins on a table that it has loaded.
// Weft is timed when it must sort the rows, and again when it has kept them from the run before. Each of its times
// is a median after a warm-up. DuckDB is slow, and runs each query once after one warm-up.
// With --as-written, DuckDB joins in the order of the cycle, and not in one of its own choosing.
import assert from 'node:assert/strict';
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { importFile } from '../../electron/engine/import/import-file.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';
import { median, printTable, timed } from './measure.ts';

const DAY = 86_400;
const [START, YEAR] = [1_704_067_200, 365 * DAY];
const RING_SHARE = 0.001;
const REPEATS = 5;

/** A year's payments in no order, ten for each account. A few accounts are very busy, and some rings are planted. */
export function writePayments(file, rows) {
  const random = seeded(1);
  const accounts = Math.ceil(rows / 10);
  const account = (stride) => (Math.floor(accounts * random() ** 2) * stride + stride) % accounts;
  const line = (from, to, time) =>
    `${from},${to},${Math.ceil(1000 * random())},${START + Math.floor(time)}\n`;
  writeFileSync(file, 'source,target,amount,time\n');
  for (let written = 0; written < rows;) {
    let text = '';
    for (const end = Math.min(rows, written + 10_000); written < end; written++) {
      const time = YEAR * random();
      if (random() > RING_SHARE) {
        text += line(account(7919), account(104_729), time);
        continue;
      }
      const ring = Array.from({ length: 3 + Math.floor(3 * random()) }, () => account(7919));
      ring.forEach((from, at) => (text += line(from, ring[(at + 1) % ring.length], time + at * DAY)));
      written += ring.length - 1;
    }
    appendFileSync(file, text);
  }
}

function joinsOf(size, seconds) {
  const edges = Array.from({ length: size }, (_, at) => `e${at}`);
  const joins = edges.slice(1).map((edge, at) => {
    const ends =
      at === size - 2
        ? [`${edge}.target = e0.source`]
        : [...edges.slice(0, at + 1), edge].map((earlier) => `${edge}.target <> ${earlier}.source`);
    const tests = [
      `${edge}.source = e${at}.target`,
      `${edge}.time > e${at}.time`,
      `${edge}.time <= e0.time + ${seconds}`,
    ];
    return `JOIN payments ${edge} ON ${[...tests, ...ends].join(' AND ')}`;
  });
  return `SELECT count(*) FROM payments e0 ${joins.join(' ')} WHERE e0.source <> e0.target`;
}

async function openDuckDb(file, threads) {
  const { DuckDBInstance } = await import('@duckdb/node-api');
  const options = {
    threads: String(threads),
    memory_limit: '4GB',
    max_temp_directory_size: '4GB',
    temp_directory: `${file}.spill`,
  };
  const connection = await (await DuckDBInstance.create(':memory:', options)).connect();
  const columns = 'source::INTEGER AS source, target::INTEGER AS target, time::INTEGER AS time';
  await connection.run(`CREATE TABLE payments AS SELECT ${columns} FROM read_csv($1)`, [file]);
  return async (query, asWritten) => {
    await connection.run(`SET disabled_optimizers = '${asWritten ? 'join_order' : ''}'`);
    return String((await connection.runAndReadAll(query)).getRows()[0][0]);
  };
}

async function measured(body) {
  const before = process.cpuUsage();
  const { value, ms } = await timed(body);
  const { user, system } = process.cpuUsage(before);
  return { value, ms, processor: (user + system) / 1000 };
}

function shown(times) {
  const [ms, processor] = ['ms', 'processor'].map((key) => median(times.map((one) => one[key])));
  return `${ms.toFixed(1)} (${processor.toFixed(0)})`;
}

export async function benchTemporal(args) {
  const text = (usual) => ({ type: 'string', default: String(usual) });
  const { values } = parseArgs({
    args,
    options: {
      rows: text(10_000_000),
      days: text(30),
      backend: text('cpu'),
      threads: text(availableParallelism()),
      'as-written': { type: 'boolean' },
      'no-peer': { type: 'boolean' },
    },
  });
  const [threads, within] = [Number(values.threads), DAY * Number(values.days)];
  const folder = mkdtempSync(path.join(tmpdir(), 'weft-temporal-'));
  const sandbox = new Sandbox();
  try {
    const file = path.join(folder, 'payments.csv');
    writePayments(file, Number(values.rows));
    const request = { file, options: {}, workingFolder: sandbox.project.folder };
    const dataset = await importFile(request, { cancel: new CancelFlag(), report() {} });
    sandbox.project.addDataset(dataset);
    const duckDb = values['no-peer'] ? undefined : await openDuckDb(file, threads);
    await duckDb?.(joinsOf(3, within), values['as-written']);
    console.log('Milliseconds, with processor time in parentheses');
    for (const backend of values.backend.split(',')) {
      sandbox.choice = { backend, threads };
      const rows = [];
      for (const size of [3, 4, 5]) {
        const pattern = [...'abcde'.slice(0, size), 'a'].join('->');
        const count = () => measured(() => sandbox.run(dataset, 'match', { pattern, inOrder: true, within }));
        const [sorting, kept] = [[], []];
        for (let turn = 0; turn <= REPEATS; turn++) {
          // Another query's rows take the place of these, so that the next count pays for its own sorting.
          await sandbox.run(dataset, 'match', { pattern, within: 0, where: ['e.value < 0'] });
          sorting.push(await count());
          kept.push(await count());
        }
        const { subgraphs } = sorting[0].value.result;
        for (const { value } of [...sorting, ...kept]) assert.equal(value.result.subgraphs, subgraphs);
        const peer = duckDb && (await measured(() => duckDb(joinsOf(size, within), values['as-written'])));
        if (peer) assert.equal(subgraphs, peer.value);
        rows.push({
          cycle: size,
          matches: subgraphs,
          [`${backend}, with sorting`]: shown(sorting.slice(1)),
          'rows kept': shown(kept.slice(1)),
          ...(peer && { DuckDB: shown([peer]) }),
        });
      }
      printTable(rows);
    }
  } finally {
    sandbox.close();
    rmSync(folder, { recursive: true });
  }
}
