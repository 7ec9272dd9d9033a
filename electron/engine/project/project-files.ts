// Opening and saving as the window and the command line both do it: the work in a worker, the records here.
import type { Monitor } from '../../common/progress.ts';
import type { Engine } from '../engine.ts';
import { Project } from './project.ts';

/** Opens the file in a working folder of its own. The engine's project is not touched. */
export async function readProjectFile(
  engine: Engine,
  workingRoot: string,
  file: string,
  monitor: Monitor,
): Promise<Project> {
  const project = Project.create(workingRoot);
  try {
    project.load(await engine.perform('files', 'project.open', { file, folder: project.folder }, monitor));
    return project;
  } catch (error) {
    project.close();
    throw error;
  }
}

/** Saves the engine's project. `merged` says that the file also kept what another program had saved in it. */
export async function writeProjectFile(
  engine: Engine,
  file: string,
  monitor: Partial<Monitor>,
): Promise<{ merged: boolean }> {
  const { project } = engine;
  const request = project.saveRequest(file);
  const outcome = await engine.perform('files', 'project.save', request, monitor);
  project.markSaved(request, outcome);
  return { merged: outcome.merged !== undefined };
}
