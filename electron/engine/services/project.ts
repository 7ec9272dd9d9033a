import { existsSync } from 'node:fs';
import path from 'node:path';
import { toFailure } from '../../common/errors.ts';
import { silentMonitor, type Monitor } from '../../common/progress.ts';
import { PROJECT_EXTENSION } from '../../common/project/manifest.ts';
import type { ProjectState, Saved } from '../../common/rpc/project.ts';
import { isActive } from '../../common/run.ts';
import { readProjectFile, writeProjectFile } from '../project/project-files.ts';
import { Project } from '../project/project.ts';
import { RecentProjects } from '../project/recent-projects.ts';
import { discardWork, findAbandonedWork } from '../project/working/folders.ts';
import { chooseOutput } from './choose-output.ts';
import type { Service } from './service.ts';

const projectFilter = { name: 'Weft project', extensions: [PROJECT_EXTENSION.slice(1)] };
const [SAVE, DISCARD, CANCEL] = [0, 1, 2];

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

  async function save(as: boolean, monitor: Monitor): Promise<Saved | null> {
    const { project } = engine;
    const defaultPath = project.file ?? `${project.name}${PROJECT_EXTENSION}`;
    const file =
      (as ? null : project.file) ??
      (await chooseOutput(dialogs, { title: 'Save project', defaultPath, filters: [projectFilter] }));
    if (!file) return null;
    const { merged } = await writeProjectFile(engine, file, monitor);
    noteRecent('add', file);
    return { file, merged };
  }

  /** Asks again for as long as a save fails, or leaves something new unsaved. */
  async function mayLeave(monitor: Monitor): Promise<boolean> {
    let problem: string | undefined;
    while (engine.project.dirty) {
      const unfinished = engine.project.contents.runs.some(isActive)
        ? ' Runs that are under way will stop; once saved, they can be resumed.'
        : '';
      const answer = await dialogs.message({
        type: problem ? 'error' : 'question',
        message: problem ? 'The project was not saved.' : `Save the changes to ${engine.project.name}?`,
        detail: problem ?? `They will be lost if you don’t save them.${unfinished}`,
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
      project.close();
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

  engine.onProjectChange(() => queueMicrotask(publish));
  context.beforeClose(() => inTurn(() => mayLeave(silentMonitor())));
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
    recover: ({ key }, monitor) =>
      inTurn(() => replaceWith(() => Project.recover(workingRoot, key), monitor)),
    discard: ({ key }) => discardWork(workingRoot, key),
  };
};
