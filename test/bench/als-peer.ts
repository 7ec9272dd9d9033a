import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { ArrayFolder } from '../../electron/engine/project/storage/array-folder.ts';

/**
 * Runs `PEER FOLDER FACTORS LAMBDA ITERATIONS STEPS` on the matrices and the start that Weft had. The peer
 * prints the milliseconds of each iteration as a JSON list, and leaves its factors in the folder, which
 * `score` is then given: so one piece of code judges both models.
 */
export async function runPeer(peer, matrix, start, { factors, lambda, iterations, cgSteps }, score) {
  const folder = new ArrayFolder(mkdtempSync(path.join(tmpdir(), 'weft-peer-')));
  try {
    for (const part of ['offsets', 'indices', 'values']) folder.save(part, matrix[part]);
    folder.save('start', start);
    const printed = execFileSync(peer, [folder.path, factors, lambda, iterations, cgSteps].map(String), {
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    return { times: JSON.parse(printed.trim().split('\n').at(-1)), quality: await score(folder) };
  } finally {
    folder.close();
    rmSync(folder.path, { recursive: true });
  }
}
