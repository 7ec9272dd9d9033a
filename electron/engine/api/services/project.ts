import { existsSync } from 'node:fs';
import path from 'node:path';
import { toFailure, WeftError } from '../../../common/errors.ts';
import { silentMonitor, type Monitor } from '../../../common/progress.ts';
import { PROJECT_EXTENSION } from '../../../common/project/manifest.ts';
import type { ProjectState, Saved } from '../../../common/rpc/project.ts';
import { isActive } from '../../../common/run.ts';
import { WAITING_FOR_LOCK } from '../../project/file/save-lock.ts';
import { readProjectFile, recoverProject, writeProjectFile } from '../../project/project-files.ts';
import { Project } from '../../project/project.ts';
import { RecentProjects } from '../../project/recent-projects.ts';
import { discardWork, findAbandonedWork } from '../../project/working/folders.ts';
import { chooseOutput } from './choose-output.ts';
import type { Service } from './service.ts';

const projectFilter = { name: 'Weft project', extensions: [PROJECT_EXTENSION.slice(1)] };
const [SAVE, DISCARD, CANCEL] = [0, 1, 2];
/** How long a closing window, which has no way to cancel, waits for another program's save before it asks. */
const CLOSING_PATIENCE_MS = 2000;

function hasLostItsFile({ file }: Project): boolean {
  return file !== null && !existsSync(file);
}

/** Saves with a monitor that gives up when the file stays locked. */
async function withoutLongWait<T>(save: (monitor: Monitor) => Promise<T>): Promise<T> {
  const { cancel } = silentMonitor();
  let deadline: number | undefined;
  const report: Monitor['report'] = ({ stage }) => {
    if (
      stage === WAITING_FOR_LOCK &&
      performance.now() > (deadline ??= performance.now() + CLOSING_PATIENCE_MS)
    )
      cancel.cancel();
  };
  return save({ cancel, report }).catch((error: unknown) => {
    if (toFailure(error).code !== 'cancelled') throw error;
    throw new WeftError(
      'storage',
      'Another program is saving this file. Cancel and try again later, or use Save As.',
    );
  });
}

export const projectService: Service<'project'> = (context) => {
  const { engine, dialogs, emit, workingRoot } = context;
  const recentProjects = new RecentProjects(path.join(context.userDataFolder, 'recent-projects.json'));
  let recent = recentProjects.list();
  let published = '';
  let lastInLine: Promise<unknown> = Promise.resolve();

  /** A save, an open and a close never overlap. */
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = lastInLine.then(work);
    lastInLine = turn.catch(() => undefined);
    return turn;
  }

  function publish(): ProjectState {
    const { project } = engine;
    const { name, file, dirty, recoveryProblem, edits } = project;
    const state = {
      name,
      file,
      dirty,
      undo: edits.undoLabel,
      redo: edits.redoLabel,
      recoveryProblem,
      recent,
    };
    if (published !== JSON.stringify(state)) {
      published = JSON.stringify(state);
      context.showDocument({ name, edited: dirty, recent });
      emit('state', state);
    }
    return state;
  }

  function noteRecent(change: 'add' | 'remove', file: string): void {
    recentProjects[change](file);
    recent = recentProjects.list();
    publish();
  }

  async function tellOfDamage(notices: string[]): Promise<void> {
    if (notices.length === 0) return;
    const message = 'Some working files were damaged.';
    await dialogs.message({
      type: 'warning',
      message,
      detail: notices.join('\n\n'),
      buttons: ['OK'],
      cancelId: 0,
    });
  }

  /** There is no monitor while the window closes. */
  async function save(as: boolean, monitor?: Monitor): Promise<Saved | null> {
    const { project } = engine;
    const defaultPath = project.file ?? `${project.name}${PROJECT_EXTENSION}`;
    const file =
      (as ? null : project.file) ??
      (await chooseOutput(dialogs, { title: 'Save project', defaultPath, filters: [projectFilter] }));
    if (!file) return null;
    const write = (monitor: Monitor): ReturnType<typeof writeProjectFile> =>
      writeProjectFile(engine, file, monitor);
    const { merged, notices } = await (monitor ? write(monitor) : withoutLongWait(write));
    noteRecent('add', file);
    await tellOfDamage(notices);
    return { file, merged };
  }

  /** Asks again for as long as a save fails, or leaves something new unsaved. */
  async function mayLeave(monitor?: Monitor): Promise<boolean> {
    let problem: string | undefined;
    while (engine.project.dirty || hasLostItsFile(engine.project)) {
      const unfinished = engine.project.contents.runs.some(isActive)
        ? ' Runs that are under way will stop; once saved, they can be resumed.'
        : '';
      const loss = hasLostItsFile(engine.project)
        ? `${engine.project.file} has been moved or deleted, so this may be the only copy.`
        : 'They will be lost if you don’t save them.';
      const answer = await dialogs.message({
        type: problem ? 'error' : 'question',
        message: problem ? 'The project was not saved.' : `Save the changes to ${engine.project.name}?`,
        detail: problem ?? `${loss}${unfinished}`,
        buttons: [problem ? 'Save As…' : 'Save', 'Don’t Save', 'Cancel'],
        cancelId: CANCEL,
      });
      if (answer !== SAVE) return answer === DISCARD;
      try {
        const as = problem !== undefined;
        problem = undefined;
        // Saved before the runs stop, so that backing out of the file dialog stops nothing.
        if (!(await save(as, monitor))) return false;
        await engine.runs.interruptAll();
        if (engine.project.dirty) await save(false, monitor);
      } catch (error) {
        const { code, message } = toFailure(error);
        if (code === 'cancelled') return false;
        problem = message;
      }
    }
    return true;
  }

  /** The open project is closed only once the next one is ready. */
  async function replaceWith(next: () => Project | Promise<Project>, monitor: Monitor): Promise<boolean> {
    if (!(await mayLeave(monitor))) return false;
    const left = engine.project.contents;
    const project = await next();
    // A large file takes long enough to open for something new to be done in the old project.
    if (engine.project.contents !== left && !left.runs.some(isActive) && !(await mayLeave(monitor))) {
      // Recovered work has no other copy.
      if (project.dirty) await project.leave();
      else project.close();
      return false;
    }
    (await engine.replaceProject(project)).close();
    return true;
  }

  async function open(given: string | undefined, monitor: Monitor): Promise<boolean> {
    const [file] = given ? [given] : await dialogs.open({ title: 'Open project', filters: [projectFilter] });
    if (!file) return false;
    if (!existsSync(file)) noteRecent('remove', file);
    const opened = await replaceWith(() => readProjectFile(engine, workingRoot, file, monitor), monitor);
    if (opened) noteRecent('add', path.resolve(file));
    return opened;
  }

  async function recover(key: string, monitor: Monitor): Promise<boolean> {
    let notices: string[] = [];
    const next = async (): Promise<Project> => {
      const recovered = await recoverProject(engine, workingRoot, key, monitor);
      ({ notices } = recovered);
      return recovered.project;
    };
    return replaceWith(next, monitor).finally(() => tellOfDamage(notices));
  }

  engine.onProjectChange(() => queueMicrotask(publish));
  context.beforeClose(() => inTurn(() => mayLeave()));
  queueMicrotask(publish);

  return {
    state: publish,
    create: (_, monitor) => inTurn(() => replaceWith(() => Project.create(workingRoot), monitor)),
    open: ({ path: file }, monitor) => inTurn(() => open(file, monitor)),
    save: ({ as }, monitor) => inTurn(() => save(as, monitor)),
    rename: ({ id, name }) => engine.project.rename(id, name),
    setNote: ({ id, note }) => engine.project.setNote(id, note),
    delete: ({ ids }) => engine.project.delete(ids),
    undo: () => engine.project.edits.undo(),
    redo: () => engine.project.edits.redo(),
    abandoned: () => findAbandonedWork(workingRoot),
    recover: ({ key }, monitor) => inTurn(() => recover(key, monitor)),
    discard: ({ key }) => discardWork(workingRoot, key),
  };
};
