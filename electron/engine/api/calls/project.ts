import { z } from 'zod';
import { InputError } from '../../../common/errors.ts';
import type { ProjectContents } from '../../../common/project/manifest.ts';
import { recordIdSchema } from '../../../common/project/record-id.ts';
import { LONGEST_NAME, LONGEST_NOTE } from '../../../common/project/state.ts';
import { recordOfFolder } from '../../project/contents.ts';
import { openProject, type OpenRequest } from '../../project/file/open-project.ts';
import { saveProject, type SaveRequest } from '../../project/file/save-project.ts';
import { Project } from '../../project/project.ts';
import { discardWork, findAbandonedWork } from '../../project/working/folders.ts';
import { mendWorkingCopy, type Damage, type MendRequest } from '../../project/working/mend.ts';
import { call, chosenPath, hostCall, writtenPath } from '../call.ts';
import { findDataset, findRun } from '../find-records.ts';

const nothing = z.void();
const abandoned = z.object({ key: z.string() });
const named = z.object({ name: z.string() });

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

export const projectCalls = {
  /**
   * Opens a file, or without one an empty project, beside the open project, which is not touched until `enter`.
   * Nothing is done to keep one through a crash unless it is `durable`. One that `staysOpen` begins at once to
   * copy its arrays out of the file, and to sync its work.
   */
  read: hostCall(
    z.object({
      file: chosenPath.optional(),
      durable: z.boolean().optional(),
      staysOpen: z.boolean().optional(),
    }),
  ).both(
    'files',
    (request: OpenRequest, { monitor }) => openProject(request, monitor),
    async ({ file, durable, staysOpen }, { engine, work }) => {
      const project = Project.create(engine.workingRoot, { durable, syncsLate: !staysOpen });
      try {
        if (file !== undefined) project.load(await work({ file, folder: project.folder }), { staysOpen });
      } catch (error) {
        project.close();
        throw error;
      }
      return (engine.beside = project).contents;
    },
  ),

  /** The same for abandoned work, all of whose files it checks. If that fails, the work is left to be taken up again. */
  readAbandoned: hostCall(abandoned).both(
    'files',
    (request: MendRequest, { monitor }) => mendWorkingCopy(request, monitor),
    async ({ key }, { engine, work }) => {
      const project = Project.recover(engine.workingRoot, key);
      const { folder, contents, file: savedFile } = project;
      try {
        const damage = await work({ folder, contents, savedFile });
        project.giveUp(damage.lost);
        engine.beside = project;
        const hasLostData = project.contents.datasets.length < contents.datasets.length;
        return { notices: describeDamage(damage, contents), hasLostData };
      } catch (error) {
        await project.leave();
        throw error;
      }
    },
  ),

  /** Closes the open project, and goes on in the one that was read. A save will add to whatever `savesTo` holds. */
  enter: hostCall(z.object({ savesTo: writtenPath.optional() })).answer(async ({ savesTo }, { engine }) => {
    const next = engine.beside;
    if (!next) throw new InputError('No project has been read.');
    engine.beside = undefined;
    if (savesTo !== undefined) next.bindTo(savesTo);
    (await engine.replaceProject(next)).close();
  }),

  /** Closes the project that was read, in place of entering it. */
  stay: hostCall(nothing).answer(async (_, { engine }) => {
    const { beside } = engine;
    engine.beside = undefined;
    // Recovered work has no other copy.
    if (beside?.dirty) await beside.leave();
    else beside?.close();
  }),

  /** `merged` says that the file also kept what another program had saved in it. */
  write: hostCall(
    z.object({
      file: writtenPath,
      /** Takes a dataset that another program has saved meanwhile for its own, if the two hold the same. */
      joinsTwins: z.boolean().default(false),
      /** If the save fails, `weft resume` will find the work by this file. */
      isResumable: z.boolean().optional(),
    }),
  ).both(
    'files',
    (request: SaveRequest, { monitor }) => saveProject(request, monitor),
    async ({ file, joinsTwins, isResumable }, { engine: { project }, work }) => {
      if (isResumable) project.setDestination(file);
      const request = { ...project.saveRequest(file), joinsTwins };
      const outcome = await work(request);
      project.markSaved(request, outcome);
      const { merged, restored } = outcome;
      return {
        merged: merged !== undefined,
        notices: describeDamage({ restored, lost: [] }, merged ?? request.contents),
      };
    },
  ),

  /** Answers once the records are on the disk, or the state says why they are not. */
  secure: hostCall(nothing).answer((_, { engine }) => engine.project.secure()),
  /** The finished runs that the project's file does not hold as such. */
  unsavedResults: call(nothing).answer((_, { engine }) => engine.project.unsavedResults),

  /** By name or id. One that only the project beside it holds is brought into the open one. */
  findDataset: hostCall(named).answer(({ name }, { engine }) => findDataset(engine, name)),
  findRun: hostCall(named).answer(({ name }, { engine }) => findRun(engine, name)),

  rename: call(z.object({ id: recordIdSchema, name: z.string().max(LONGEST_NAME) })).answer(
    ({ id, name }, { engine }) => engine.project.rename(id, name),
  ),
  setNote: call(z.object({ id: recordIdSchema, note: z.string().max(LONGEST_NOTE) })).answer(
    ({ id, note }, { engine }) => engine.project.setNote(id, note),
  ),
  /** Runs, and datasets with their runs, as one step to undo. */
  delete: call(z.object({ ids: z.array(recordIdSchema) })).answer(({ ids }, { engine }) =>
    engine.project.delete(ids),
  ),
  undo: call(nothing).answer((_, { engine }) => engine.project.edits.undo()),
  redo: call(nothing).answer((_, { engine }) => engine.project.edits.redo()),

  abandoned: call(nothing).answer((_, { engine }) => findAbandonedWork(engine.workingRoot)),
  discard: call(abandoned).answer(({ key }, { engine }) => discardWork(engine.workingRoot, key)),
};
