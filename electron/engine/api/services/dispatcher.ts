import path from 'node:path';
import { InputError, toFailure } from '../../../common/errors.ts';
import { silentMonitor, type Monitor } from '../../../common/progress.ts';
import { parseInput, type Calls, type Outcome } from '../../../common/rpc/call.ts';
import { contract, type Area } from '../../../common/rpc/contract.ts';
import type { Command } from '../../../common/rpc/shell.ts';
import type { Engine } from '../engine.ts';
import { attributesService } from './attributes.ts';
import { datasetService } from './dataset.ts';
import { devicesService } from './devices.ts';
import { experimentService } from './experiment.ts';
import { explorerService } from './explorer.ts';
import { exportService } from './export.ts';
import { importService } from './import.ts';
import { Jobs } from './jobs.ts';
import { matrixService } from './matrix.ts';
import { miningService } from './mining.ts';
import { modelService } from './model.ts';
import { ProjectFeed } from './project-feed.ts';
import { projectService } from './project.ts';
import { runsService } from './runs.ts';
import type { Desktop, Dialogs, ServiceContext } from './service.ts';
import { shellService } from './shell.ts';
import { sparkService } from './spark.ts';
import { verticesService } from './vertices.ts';

type Route = (input: unknown) => Promise<unknown>;
type Handler = (input: never, monitor: Monitor) => unknown;

/** Stands between one window and the services: nothing reaches them unless the contract allows it. */
export class Dispatcher {
  readonly #routes = new Map<string, Route>();
  readonly #chosenPaths = new Set<string>();
  readonly #openQuestions = new Map<string, Promise<number>>();
  readonly #closeQuestions: (() => Promise<boolean>)[] = [];
  readonly #send: (event: string, payload: unknown) => void;
  readonly #jobs: Jobs;
  readonly #feed: ProjectFeed;
  /** Undefined once the window listens. */
  #heldCommands: Command[] | undefined = [];

  constructor(engine: Engine, desktop: Desktop, send: (event: string, payload: unknown) => void) {
    this.#send = send;
    const shared = { ...this.#notingChoices(desktop), engine };
    const context = <A extends Area>(area: A): ServiceContext<A> => ({
      ...shared,
      inProject: (input) => ({ ...input, project: engine.project.snapshot() }),
      mayRead: (file) => this.#mayRead(file, desktop.dialogs),
      emit: (name, payload) => send(`${area}.${name}`, payload),
      beforeClose: (ask) => this.#closeQuestions.push(ask),
    });
    const shell = context('shell');
    this.#jobs = new Jobs(shell.emit);
    this.#feed = new ProjectFeed(engine, (delta) => shell.emit('projectChanged', delta));
    const services: Record<Area, object> = {
      attributes: attributesService(context('attributes')),
      dataset: datasetService(context('dataset')),
      devices: devicesService(context('devices')),
      experiment: experimentService(context('experiment')),
      explorer: explorerService(context('explorer')),
      export: exportService(context('export')),
      import: importService(context('import')),
      matrix: matrixService(context('matrix')),
      mining: miningService(context('mining')),
      model: modelService(context('model')),
      project: projectService(context('project')),
      runs: runsService(context('runs')),
      shell: shellService(shell, this.#jobs, () => this.#greetWindow()),
      spark: sparkService(context('spark')),
      vertices: verticesService(context('vertices')),
    };
    for (const area of Object.keys(contract) as Area[]) {
      this.#addRoutes(area, contract[area], services[area] as Record<string, Handler>);
    }
  }

  /** Never rejects. A job's value is its id. */
  handle(name: string, input: unknown): Promise<Outcome> {
    return this.#settle(() => {
      const route = this.#routes.get(name);
      if (!route) throw new InputError(`There is no request called "${name}".`);
      return route(input);
    });
  }

  command(command: Command): void {
    if (this.#heldCommands) this.#heldCommands.push(command);
    else this.#send('shell.command', command);
  }

  /** For files that the user dropped, picked from the recent list, or named on the command line. */
  openFiles(files: string[]): void {
    this.#allow(files);
    const project = files.find((file) => path.extname(file).toLowerCase() === '.weft');
    if (project) this.command({ name: 'open-project', path: project });
    else if (files.length > 0) this.command({ name: 'open-files', paths: files });
  }

  async mayClose(): Promise<boolean> {
    for (const ask of this.#closeQuestions) if (!(await ask())) return false;
    return true;
  }

  /** What a call changed reaches the window ahead of its answer, so the caller can rely on seeing it. */
  async #settle(work: () => unknown): Promise<Outcome> {
    try {
      return { value: await work() };
    } catch (error) {
      return { failure: toFailure(error) };
    } finally {
      this.#feed.flush();
    }
  }

  #greetWindow(): void {
    this.#feed.restart();
    const held = this.#heldCommands ?? [];
    this.#heldCommands = undefined;
    for (const command of held) this.command(command);
  }

  #allow(files: string[]): string[] {
    for (const file of files) this.#chosenPaths.add(file);
    return files;
  }

  async #mayRead(file: string, dialogs: Dialogs): Promise<boolean> {
    if (this.#chosenPaths.has(file)) return true;
    // The runs of a sweep are resumed together, and share one question.
    const question =
      this.#openQuestions.get(file) ??
      dialogs
        .message({
          type: 'question',
          message: 'This run reads a file outside the project',
          detail: file,
          buttons: ['Cancel', 'Read the file'],
          cancelId: 0,
        })
        .finally(() => this.#openQuestions.delete(file));
    this.#openQuestions.set(file, question);
    if ((await question) === 1) this.#allow([file]);
    return this.#chosenPaths.has(file);
  }

  #notingChoices(desktop: Desktop): Desktop {
    return {
      ...desktop,
      dialogs: {
        ...desktop.dialogs,
        open: async (options) => this.#allow(await desktop.dialogs.open(options)),
      },
      showDocument: (state) => {
        this.#allow(state.recent);
        desktop.showDocument(state);
      },
    };
  }

  #addRoutes(area: Area, calls: Calls, handlers: Record<string, Handler>): void {
    for (const [key, call] of Object.entries(calls)) {
      const name = `${area}.${key}`;
      this.#routes.set(name, async (given) => {
        const { input, paths } = parseInput(name, call, given);
        const stranger = paths.find((file) => !this.#chosenPaths.has(file));
        if (stranger)
          throw new InputError(`Weft reads only files that you choose, and ${stranger} was not chosen.`);
        const work = (monitor: Monitor): unknown => handlers[key]!(input as never, monitor);
        if (call.jobTitle) return this.#jobs.start((monitor) => this.#settle(() => work(monitor)));
        return work(silentMonitor());
      });
    }
  }
}
