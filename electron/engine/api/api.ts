// The one way into the engine, for the window, the command and the library.
import path from 'node:path';
import type { BackendChoice } from '../../common/backend/device.ts';
import type { Dataset } from '../../common/dataset.ts';
import { CancelledError } from '../../common/errors.ts';
import { silentMonitor, type Monitor } from '../../common/progress.ts';
import type { ProjectContents } from '../../common/project/manifest.ts';
import type { ProjectState } from '../../common/project/state.ts';
import type { LiveRun } from '../../common/run.ts';
import { withDataset } from '../datasets/with-dataset.ts';
import { Project, type ProjectOptions } from '../project/project.ts';
import { prepareWorkingRoot } from '../project/working/root.ts';
import { parseInput, type Methods } from './call.ts';
import { areaNames, callsOf, type Calls } from './calls/index.ts';
import { Engine, type EngineOptions } from './engine.ts';

/** `await api.area.name(input, monitor)` gives a call's output, or throws a WeftError. */
export interface Api extends Methods<Calls, Monitor> {
  /** The open project's datasets and runs. They are never changed in place. */
  readonly records: ProjectContents;
  readonly state: ProjectState;
  readonly workingRoot: string;
  /** Tells of every change to the records and the state. Returns the function that unsubscribes. */
  onChange(listener: () => void): () => void;
  /** Tells of the running run's progress, and with null of its end. */
  onLive(listener: (live: LiveRun | null) => void): () => void;
  /** Lends a dataset's arrays to the calling thread, which only an engine in the same process can do. */
  withDataset<T>(datasetId: string, body: (dataset: Dataset) => T): T;
  /** Says that work on this device will follow, so that it can start meanwhile. */
  wakeDevice(choice?: BackendChoice): void;
  /** Stops all work. What is unsaved is lost, unless it is kept for `weft resume`. */
  close(options?: { keepsWork?: boolean }): Promise<void>;
  /** For a process that is ending, and cannot wait. */
  discard(): void;
}

/** A call that is given no monitor has the usual one, if there is one. */
export function apiOf(engine: Engine, usualMonitor?: Monitor): Api {
  let isClosed = false;
  const method =
    (area: keyof Calls, key: string) =>
    async (given: unknown, monitor = usualMonitor ?? silentMonitor()): Promise<unknown> => {
      const [name, call] = [`${area}.${key}`, (await callsOf(area))[key]!];
      if (isClosed) throw new CancelledError();
      const work = (request: object): Promise<unknown> =>
        engine.perform(call.worker!.lane, name, { project: engine.project.snapshot(), ...request }, monitor);
      return call.answer(parseInput(name, call, given).input, { ...monitor, engine, work });
    };
  const methods = areaNames.map((area) => [
    area,
    new Proxy({}, { get: (_, key) => method(area, String(key)) }),
  ]);
  return {
    ...(Object.fromEntries(methods) as Methods<Calls, Monitor>),
    get records() {
      return engine.project.contents;
    },
    get state() {
      const { folder, name, file, dirty, edits, recoveryProblem } = engine.project;
      const [undo, redo] = [edits.undoLabel, edits.redoLabel];
      return { key: path.basename(folder), name, file, dirty, undo, redo, recoveryProblem };
    },
    workingRoot: engine.workingRoot,
    onChange: (listener) => engine.onProjectChange(listener),
    onLive: (listener) => engine.runs.onLive(listener),
    withDataset: (datasetId, body) => withDataset({ project: engine.project.snapshot(), datasetId }, body),
    wakeDevice: (choice) => engine.wake(choice),
    async close({ keepsWork } = {}) {
      isClosed = true;
      await engine.close();
      if (keepsWork) await engine.project.leave();
      else engine.project.close();
      engine.beside?.close();
    },
    discard: () => engine.project.close(),
  };
}

/** Starts an engine with an empty project. By default its working folders go where `weft resume` looks. */
export function openApi({
  workingRoot = prepareWorkingRoot(),
  ...options
}: EngineOptions & ProjectOptions & { workingRoot?: string; monitor?: Monitor } = {}): Api {
  const project = Project.create(workingRoot, options);
  try {
    return apiOf(new Engine(project, options), options.monitor);
  } catch (error) {
    project.close();
    throw error;
  }
}
