import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { sampleAnalyses } from '../../electron/common/datasets/samples.ts';
import { silentMonitor } from '../../electron/common/progress.ts';
import { Engine } from '../../electron/engine/api/engine.ts';
import { addSamples } from '../../electron/engine/datasets/generate/add-samples.ts';
import { writeProjectFile } from '../../electron/engine/project/project-files.ts';
import { Project } from '../../electron/engine/project/project.ts';
import { run } from './tools.ts';

const COMMAND = path.join('out', 'node', 'cli.js');

/** Saves the samples as a project, and runs the built command on it as a user would. Returns whether all went well. */
export async function analyseSamples(): Promise<boolean> {
  const folder = mkdtempSync(path.join(tmpdir(), 'weft-samples-'));
  const file = path.join(folder, 'samples.weft');
  const engine = new Engine(Project.create(folder));
  try {
    const datasets = await addSamples(engine);
    await writeProjectFile(engine, file, silentMonitor());
    const succeeded = datasets.every(({ kind, name }) => {
      console.log(`\n$ weft ${sampleAnalyses[kind]} samples.weft --dataset "${name}"`);
      return run(process.execPath, COMMAND, sampleAnalyses[kind], file, '--dataset', name);
    });
    console.log(`\nFor your own data, see: node ${COMMAND} --help`);
    return succeeded;
  } finally {
    await engine.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
