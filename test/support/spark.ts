import { createWriteStream, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import yazl from 'yazl';
import { shellQuote } from '../../electron/common/command-line.ts';
import { chunkTypes } from '../../electron/common/arrays.ts';
import { encodeNpyHeader } from '../../electron/engine/project/storage/npy.ts';

export function writeScript(file, text) {
  writeFileSync(file, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  return file;
}

/** A program called spark-submit in `folder`: see spark-stand-in.ts. */
export function writeStandIn(folder) {
  const words = [process.execPath, path.join(import.meta.dirname, 'spark-stand-in.ts')];
  return writeScript(path.join(folder, 'spark-submit'), `exec ${words.map(shellQuote).join(' ')} "$@"`);
}

export function npy(dtype, shape, values) {
  return Buffer.concat([encodeNpyHeader(dtype, shape), Buffer.from(chunkTypes[dtype].from(values).buffer)]);
}

const LOCATION_IDS = { user: ['007', 'NA'], item: ['a', 'b', '=1+1'] };

function modelMembers({ factors, location, users = 2, items = 3 }) {
  const table = (rows, first) =>
    npy(
      'float32',
      [rows, factors],
      Array.from({ length: rows * factors }, (_, at) => (at % factors ? 0 : first(at / factors))),
    );
  const members = {
    'user-factors.npy': table(users, () => 1),
    'item-factors.npy': table(items, (code) => code + 1),
  };
  for (const [side, ids] of Object.entries(location ? LOCATION_IDS : {})) {
    const ends = ids.map((_, at) => BigInt(ids.slice(0, at + 1).join('').length));
    const bytes = Buffer.from(ids.join(''));
    members[`${side}-counts.npy`] = npy(
      'int32',
      [ids.length],
      ids.map(() => 2),
    );
    members[`${side}s.offsets.npy`] = npy('int64', [ids.length + 1], [0n, ...ends]);
    members[`${side}s.bytes.npy`] = npy('uint8', [bytes.length], bytes);
  }
  const errors = { rmse: 1.25, mae: 1 };
  const scores = {
    ...{ trainRmse: 0.5, trainMae: 0.4, testRmse: 0.9, testMae: 0.7, mean: 3 },
    ...{
      trainRows: 5,
      validationRows: 0,
      testRows: 1,
      coldRows: 0,
      baselines: { mean: errors, biases: errors },
    },
  };
  const ofLocation = location && { scores, scale: { least: 1, most: 5, median: 3, step: 1 } };
  return { members, answer: { users, items, penalty: 0.25, ...ofLocation } };
}

/** The files of a made-up result.zip for a job.json. Each plan finds 2^70 matches. */
export function resultMembers({ digest, analysis, parameters, task }) {
  const { members, answer } =
    task.kind === 'als'
      ? modelMembers(task)
      : { answer: { counts: task.plans.map(() => String(2n ** 70n)) } };
  const spark = { version: '4.1.0', master: 'local[2]' };
  const result = {
    format: 'weft-spark-result',
    version: 1,
    digest,
    analysis,
    parameters,
    spark,
    seconds: 0.01,
    notes: [],
    answer,
  };
  return { 'result.json': result, ...members };
}

export async function writeZip(file, members) {
  const zip = new yazl.ZipFile();
  for (const [name, contents] of Object.entries(members)) {
    if (contents)
      zip.addBuffer(Buffer.isBuffer(contents) ? contents : Buffer.from(JSON.stringify(contents)), name);
  }
  zip.end();
  await pipeline(zip.outputStream, createWriteStream(file));
  return file;
}
