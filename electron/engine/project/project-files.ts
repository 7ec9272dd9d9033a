// Opening, recovering and saving as every face does it: the work in a worker, the records here.
import { shellQuote } from '../../common/command-line.ts';
import type { Monitor } from '../../common/progress.ts';
import type { ProjectContents } from '../../common/project/manifest.ts';
import type { Engine } from '../api/engine.ts';
import { recordOfFolder } from './contents.ts';
import { Project, type ProjectOptions } from './project.ts';
import type { Damage } from './working/mend.ts';

/** Opens the file in a working folder of its own. The engine's project is not touched. */
export async function readProjectFile(
  engine: Engine,
  workingRoot: string,
  file: string,
  monitor: Monitor,
  options?: ProjectOptions,
): Promise<Project> {
  const project = Project.create(workingRoot, options);
  try {
    project.load(await engine.perform('files', 'project.open', { file, folder: project.folder }, monitor));
    return project;
  } catch (error) {
    project.close();
    throw error;
  }
}

function describeDamage({ restored, lost }: Damage, contents: ProjectContents): string[] {
  const damaged = (name: string): string =>
    `The working copy of "${recordOfFolder(contents, name)!.name}" was damaged`;
  const remedy = (name: string): string =>
    name.startsWith('runs/')
      ? 'Resume it to compute it again.'
      : 'It was left out, with its runs. Import it again.';
  return [
    ...restored.map((name) => `${damaged(name)}, so its saved copy is used.`),
    ...lost.map((name) => `${damaged(name)}, and has no saved copy. ${remedy(name)}`),
  ];
}

export interface Recovered {
  project: Project;
  /** What the user must be told of damage. */
  notices: string[];
  hasLostData: boolean;
}

/** Takes up abandoned work, and checks all its files. If that fails, the work is left to be taken up again. */
export async function recoverProject(
  engine: Engine,
  workingRoot: string,
  key: string,
  monitor: Monitor,
): Promise<Recovered> {
  const project = Project.recover(workingRoot, key);
  const { folder, contents, file: savedFile } = project;
  try {
    const damage = await engine.perform('files', 'project.mend', { folder, contents, savedFile }, monitor);
    project.giveUp(damage.lost);
    const hasLostData = project.contents.datasets.length < contents.datasets.length;
    return { project, notices: describeDamage(damage, contents), hasLostData };
  } catch (error) {
    await project.leave();
    throw error;
  }
}

/** Saves the engine's project. `merged` says that the file also kept what another program had saved in it. */
export async function writeProjectFile(
  engine: Engine,
  file: string,
  monitor: Partial<Monitor>,
  { joinsTwins = false } = {},
): Promise<{ merged: boolean; notices: string[] }> {
  const { project } = engine;
  const request = { ...project.saveRequest(file), joinsTwins };
  const outcome = await engine.perform('files', 'project.save', request, monitor);
  project.markSaved(request, outcome);
  const { merged, restored } = outcome;
  return {
    merged: merged !== undefined,
    notices: describeDamage({ restored, lost: [] }, merged ?? request.contents),
  };
}

export function resumeCommand(file: string, ...flags: string[]): string {
  return ['weft', 'resume', file, ...flags].map(shellQuote).join(' ');
}
