import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { sampleAnalyses } from '../../electron/analyses/samples.ts';
import { openApi } from '../../electron/engine/api/api.ts';
import { run } from './tools.ts';

const COMMAND = path.join('out', 'node', 'cli.js');

/** Saves the samples as a project, and runs the built command on it as a user would. Returns whether all went well. */
export async function analyseSamples(): Promise<boolean> {
  const folder = mkdtempSync(path.join(tmpdir(), 'weft-samples-'));
  const file = path.join(folder, 'samples.weft');
  const api = openApi({ workingRoot: folder });
  try {
    await api.dataset.addSamples();
    await api.project.write({ file });
    const succeeded = api.records.datasets.every(({ kind, name }) => {
      console.log(`\n$ weft ${sampleAnalyses[kind]} samples.weft --dataset "${name}"`);
      return run(process.execPath, COMMAND, sampleAnalyses[kind], file, '--dataset', name);
    });
    console.log(`\nFor your own data, see: node ${COMMAND} --help`);
    return succeeded;
  } finally {
    await api.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
