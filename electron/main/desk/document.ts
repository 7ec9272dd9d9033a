// The project as the window's document: its file dialogs, its recent list, and the question before it closes.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { toFailure, WeftError } from '../../common/errors.ts';
import { silentMonitor, type Monitor } from '../../common/progress.ts';
import { PROJECT_EXTENSION } from '../../common/project/manifest.ts';
import { WAITING_FOR_LOCK, type ProjectState } from '../../common/project/state.ts';
import { isActive } from '../../common/run.ts';
import { chosenPath } from '../../engine/api/call.ts';
import { chooseOutput } from './choose-output.ts';
import { deskCall, deskJob, type Desk, type WindowState } from './desktop.ts';
import { RecentProjects } from './recent-projects.ts';

/** `merged` says that another program had saved in the file too, and that its work is now in the project. */
type Saved = { file: string; merged: boolean };

const projectFilter = { name: 'Weft project', extensions: [PROJECT_EXTENSION.slice(1)] };
const [SAVE, DISCARD, CANCEL] = [0, 1, 2];
/** How long a closing window, which has no way to cancel, waits for another program's save before it asks. */
const CLOSING_PATIENCE_MS = 2000;

function hasLostItsFile({ file }: ProjectState): boolean {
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

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- The calls declare their own types.
export function openDocument({ api, dialogs, emit, userDataFolder, showDocument }: Desk) {
  const recentProjects = new RecentProjects(path.join(userDataFolder, 'recent-projects.json'));
  let recent = recentProjects.list();
  let published = '';
  let lastInLine: Promise<unknown> = Promise.resolve();

  /** A save, an open and a close never overlap. */
  function inTurn<T>(work: () => Promise<T>): Promise<T> {
    return (lastInLine = lastInLine.then(work, work));
  }

  function publish(): WindowState {
    const { state } = api;
    if (published !== JSON.stringify([state, recent])) {
      published = JSON.stringify([state, recent]);
      showDocument({ name: state.name, edited: state.dirty, recent });
      emit('project', 'state', { ...state, recent });
    }
    return { ...state, recent };
  }

  function noteRecent(change: 'add' | 'remove', file: string): void {
    recentProjects[change](file);
    recent = recentProjects.list();
    publish();
  }

  async function tellOfDamage(notices: string[]): Promise<void> {
    if (notices.length === 0) return;
    const message = 'Some working files were damaged.';
    const detail = notices.join('\n\n');
    await dialogs.message({ type: 'warning', message, detail, buttons: ['OK'], cancelId: 0 });
  }

  /** There is no monitor while the window closes. */
  async function save(as: boolean, monitor?: Monitor): Promise<Saved | null> {
    const project = api.state;
    const defaultPath = project.file ?? `${project.name}${PROJECT_EXTENSION}`;
    const file =
      (as ? null : project.file) ??
      (await chooseOutput(dialogs, { title: 'Save project', defaultPath, filters: [projectFilter] }));
    if (!file) return null;
    const { merged, notices } = await (monitor
      ? api.project.write({ file }, monitor)
      : withoutLongWait((impatient) => api.project.write({ file }, impatient)));
    noteRecent('add', file);
    await tellOfDamage(notices);
    return { file, merged };
  }

  /** Asks again for as long as a save fails, or leaves something new unsaved. */
  async function mayLeave(monitor?: Monitor): Promise<boolean> {
    let problem: string | undefined;
    while (api.state.dirty || hasLostItsFile(api.state)) {
      const unfinished = api.records.runs.some(isActive)
        ? ' Runs that are under way will stop; once saved, they can be resumed.'
        : '';
      const loss = hasLostItsFile(api.state)
        ? `${api.state.file} has been moved or deleted, so this may be the only copy.`
        : 'They will be lost if you don’t save them.';
      const answer = await dialogs.message({
        type: problem ? 'error' : 'question',
        message: problem ? 'The project was not saved.' : `Save the changes to ${api.state.name}?`,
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
        await api.runs.interrupt();
        if (api.state.dirty) await save(false, monitor);
      } catch (error) {
        const { code, message } = toFailure(error);
        if (code === 'cancelled') return false;
        problem = message;
      }
    }
    return true;
  }

  /** The open project is closed only once the next one is ready. */
  async function replaceWith(read: () => Promise<unknown>, monitor: Monitor): Promise<boolean> {
    if (!(await mayLeave(monitor))) return false;
    const left = api.records;
    await read();
    // A large file takes long enough to open for something new to be done in the old project.
    if (api.records !== left && !left.runs.some(isActive) && !(await mayLeave(monitor))) {
      await api.project.stay();
      return false;
    }
    await api.project.enter({});
    return true;
  }

  async function open(given: string | undefined, monitor: Monitor): Promise<boolean> {
    const [file] = given ? [given] : await dialogs.open({ title: 'Open project', filters: [projectFilter] });
    if (!file) return false;
    if (!existsSync(file)) noteRecent('remove', file);
    const opened = await replaceWith(() => api.project.read({ file, staysOpen: true }, monitor), monitor);
    if (opened) noteRecent('add', path.resolve(file));
    return opened;
  }

  async function recover(key: string, monitor: Monitor): Promise<boolean> {
    let notices: string[] = [];
    const read = async (): Promise<unknown> =>
      ({ notices } = await api.project.readAbandoned({ key }, monitor));
    return replaceWith(read, monitor).finally(() => tellOfDamage(notices));
  }

  api.onChange(() => queueMicrotask(publish));
  queueMicrotask(publish);

  // Those that replace the project first ask about unsaved changes, and return false if the user backs out.
  const calls = {
    state: deskCall(z.void(), publish),
    create: deskJob('New project', z.void(), (_, monitor) =>
      inTurn(() => replaceWith(() => api.project.read({}), monitor)),
    ),
    /** Asks for a file when none is given. */
    open: deskJob('Opening', z.object({ path: chosenPath.optional() }), ({ path: file }, monitor) =>
      inTurn(() => open(file, monitor)),
    ),
    /** Null if the user backs out. */
    save: deskJob('Saving', z.object({ as: z.boolean().default(false) }), ({ as }, monitor) =>
      inTurn(() => save(as, monitor)),
    ),
    recover: deskJob('Recovering', z.object({ key: z.string() }), ({ key }, monitor) =>
      inTurn(() => recover(key, monitor)),
    ),
  };
  return { calls, mayClose: () => inTurn(() => mayLeave()) };
}
