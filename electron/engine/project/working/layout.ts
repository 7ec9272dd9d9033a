import path from 'node:path';
import type { ProjectContents } from '../../../common/project/manifest.ts';

/** All that a worker needs to read an open project. */
export interface ProjectSnapshot extends ProjectContents {
  /** The working folder. */
  folder: string;
}

export function datasetFolder(workingFolder: string, id: string): string {
  return path.join(workingFolder, 'datasets', id);
}

export function runFolder(workingFolder: string, id: string): string {
  return path.join(workingFolder, 'runs', id);
}

/** Outside the run's own folder, because checkpoints are not results. */
export function checkpointFolder(workingFolder: string, id: string): string {
  return path.join(workingFolder, 'checkpoints', id);
}

/** "runs/ID", for an entry of that run. A working folder and a saved file name their entries alike. */
export function entryFolder(name: string): string {
  const end = name.indexOf('/', name.indexOf('/') + 1);
  return end < 0 ? name : name.slice(0, end);
}

export function sealsFolder(workingFolder: string): string {
  return path.join(workingFolder, 'seals');
}

export function sealFile(workingFolder: string, recordFolder: string): string {
  return path.join(sealsFolder(workingFolder), `${recordFolder.replace('/', '-')}.json`);
}
