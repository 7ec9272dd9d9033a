// Reads the reference data without the product's importers, so that each can be checked against the other.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe } from 'vitest';
import { packageRoot } from '../../electron/system/package-root.ts';
import { excuses } from '../../resources/scripts/excuses.ts';

export const dataFolder = path.resolve(packageRoot, process.env.WEFT_TEST_DATA ?? '../shared/data');
export const hasRealData = existsSync(dataFolder);
if (process.env.WEFT_TEST_DATA && !hasRealData)
  throw new Error(`WEFT_TEST_DATA names ${dataFolder}, which does not exist`);

export function dataFile(name) {
  return path.join(dataFolder, name);
}

/** `describe`, for tests that need the reference data: skipped without it, unless WEFT_TEST_DATA is set. */
export function describeWithData(title, body) {
  if (hasRealData) describe(title, body);
  else describe.skip(`${title} (${excuses.noData})`, body);
}

export function readJson(name) {
  return JSON.parse(readFileSync(dataFile(name), 'utf8'));
}

/** The whitespace-separated fields of each line that begins with a digit. */
export function readNumberedRows(name) {
  const lines = readFileSync(dataFile(name), 'utf8').split(/\r?\n/);
  return lines.filter((line) => /^\d/.test(line)).map((line) => line.trim().split(/\s+/));
}

/** An edge list or a `t`/`v`/`e` file, as `[edges, options]` for `Sandbox.addGraph`. */
export function readGraph(name) {
  if (name.endsWith('.txt')) return [readNumberedRows(name), { name }];
  const lines = readFileSync(dataFile(name), 'utf8')
    .split(/\r?\n/)
    .map((line) => line.trim().split(/\s+/));
  const nodes = lines.filter(([tag]) => tag === 'v');
  const edges = lines.filter(([tag]) => tag === 'e').map((fields) => fields.slice(1, 3));
  return [
    edges,
    { name, vertices: nodes.map((fields) => fields[1]), labels: nodes.map((fields) => fields[2]) },
  ];
}

/** `train` or `test`, as rows for `Sandbox.addRatings`. */
export function readOnlineRetail(part) {
  const lines = gunzipSync(readFileSync(dataFile(`ratings/online-retail/${part}.csv.gz`)))
    .toString()
    .trim()
    .split(/\r?\n/);
  return lines.slice(1).map((line) => {
    const [user, item, time] = line.split(',');
    return [user, item, 1, Number(time)];
  });
}
