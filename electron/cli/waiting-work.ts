// Work that an earlier command left unsaved, which is kept until it is resumed or discarded.
import type { AbandonedWork } from '../common/rpc/project.ts';
import { realTarget } from '../engine/project/file/replace-file.ts';
import { resumeCommand } from '../engine/project/project-files.ts';
import { findAbandonedWork } from '../engine/project/working/folders.ts';

/** Work that has waited this long has probably been forgotten, so every command mentions it. */
const FORGOTTEN_MS = 7 * 24 * 3600 * 1000;

export type WaitingWork = AbandonedWork & { file: string };

/** Oldest first. With `file`, only that which was meant for it. */
export function waitingWork(workingRoot: string, file?: string): WaitingWork[] {
  return findAbandonedWork(workingRoot)
    .filter((work): work is WaitingWork => work.file !== null)
    .filter((work) => file === undefined || realTarget(work.file) === realTarget(file))
    .reverse();
}

export function reminderOfForgotten(workingRoot: string): string | undefined {
  if (!waitingWork(workingRoot).some(({ changedAt }) => Date.now() - Date.parse(changedAt) > FORGOTTEN_MS))
    return undefined;
  return `Unsaved work has waited in ${workingRoot} for over a week. "weft resume" lists it.`;
}

export function reminderFor(workingRoot: string, file: string): string | undefined {
  if (waitingWork(workingRoot, file).length === 0) return undefined;
  return `An earlier command left work that ${file} does not hold yet. To save it: ${resumeCommand(file)}`;
}
