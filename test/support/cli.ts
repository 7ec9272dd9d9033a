// Runs the built `weft` command. `npm test` builds it first; on its own, run `npm run build:js`.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { packageRoot } from '../../electron/system/package-root.ts';

export const commandFile = path.join(packageRoot, 'out/node/cli.js');

/** The oldest Node on the path that the command supports, since that is where it is likeliest to break. */
export const oldestNode = [
  process.execPath,
  ...process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, 'node')),
]
  .map((file) => ({ file, major: parseInt(spawnSync(file, ['-p', 'process.versions.node']).stdout) }))
  .filter(({ major }) => major >= 20)
  .sort((one, other) => one.major - other.major)[0].file;

/** `ended` gives `{ status, stdout, stderr }`. `options` go to `spawn`, and `node` holds flags for Node itself. */
export function startWeft(words, { node = [], ...options } = {}) {
  const child = spawn(oldestNode, [...node, commandFile, ...words.map(String)], options);
  const output = { stdout: '', stderr: '' };
  for (const name of Object.keys(output))
    child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  return { child, ended: once(child, 'close').then(([status]) => ({ status, ...output })) };
}

export function weft(...words) {
  return startWeft(words).ended;
}

/** The `result` of a command that must succeed. */
export async function weftResult(...words) {
  const { status, stdout, stderr } = await weft(...words, '--json');
  if (status !== 0) throw new Error(`weft ${words.join(' ')} ended with ${status}: ${stderr}`);
  return JSON.parse(stdout).result;
}
