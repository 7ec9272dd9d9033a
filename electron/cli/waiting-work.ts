// Work that an earlier command left unsaved, which is kept until it is resumed or discarded.
import { resumeCommand, type AbandonedWork } from '../common/project/state.ts';
import type { Api } from '../engine/api/api.ts';
import { realTarget } from '../system/replace-file.ts';

/** Work that has waited this long has probably been forgotten, so every command mentions it. */
const FORGOTTEN_MS = 7 * 24 * 3600 * 1000;

export type WaitingWork = AbandonedWork & { file: string };

/** Oldest first. With `file`, only that which was meant for it. */
export async function waitingWork(api: Api, file?: string): Promise<WaitingWork[]> {
  return (await api.project.abandoned())
    .filter((work): work is WaitingWork => work.file !== null)
    .filter((work) => file === undefined || realTarget(work.file) === realTarget(file))
    .reverse();
}

export async function reminderOfForgotten(api: Api): Promise<string | undefined> {
  if (!(await waitingWork(api)).some(({ changedAt }) => Date.now() - Date.parse(changedAt) > FORGOTTEN_MS))
    return undefined;
  return `Unsaved work has waited in ${api.workingRoot} for over a week. "weft resume" lists it.`;
}

export async function reminderFor(api: Api, file: string): Promise<string | undefined> {
  if ((await waitingWork(api, file)).length === 0) return undefined;
  return `An earlier command left work that ${file} does not hold yet. To save it: ${resumeCommand(file)}`;
}
