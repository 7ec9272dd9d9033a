import path from 'node:path';
import { z } from 'zod';
import type { Command } from '../../common/bridge.ts';
import { InputError, toFailure, type Outcome } from '../../common/errors.ts';
import { silentMonitor, type Monitor } from '../../common/progress.ts';
import { settingsSchema } from '../../common/settings.ts';
import type { Api } from '../../engine/api/api.ts';
import { parseInput, type Call } from '../../engine/api/call.ts';
import { areaNames, callsOf, type Calls } from '../../engine/api/calls/index.ts';
import { Throttle } from '../../engine/runs/throttle.ts';
import { deskCall, agrees, type Desk, type Desktop, type Dialogs, type Emit } from './desktop.ts';
import { openDocument } from './document.ts';
import { Jobs } from './jobs.ts';
import { ProjectFeed, WINDOW_UPDATE_MS } from './project-feed.ts';
import { SettingsStore } from './settings-store.ts';

type Route = { call: Call; answer(input: unknown, monitor: Monitor): unknown };
type ByName<T> = Record<string, Record<string, T>>;

// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- The calls declare their own types.
async function windowCalls(
  desk: Desk,
  document: ReturnType<typeof openDocument>,
  jobs: Jobs,
  greet: () => void,
) {
  const { settings } = desk;
  // These name the engine's areas, which would otherwise be bundled with what every command loads.
  const [{ fileDialogs }, { sparkDialogs }] = await Promise.all([
    import('./file-dialogs.ts'),
    import('./spark.ts'),
  ]);
  return {
    ...fileDialogs(desk),
    project: document.calls,
    spark: sparkDialogs(desk),
    devices: {
      settings: deskCall(z.void(), () => settings.read()),
      /** Replaces the settings that are given. */
      changeSettings: deskCall(settingsSchema.partial(), (changes) => settings.change(changes)),
    },
    shell: {
      /** The page is listening: the whole project follows as a delta, then any commands that were waiting. */
      ready: deskCall(z.void(), greet),
      cancelJob: deskCall(z.object({ id: z.int() }), ({ id }) => jobs.cancel(id)),
    },
  };
}

type Own = Awaited<ReturnType<typeof windowCalls>>;

/** All that the page may ask: the window's own calls, and those of the engine that they do not replace. */
export type PageCalls = Own & {
  [Area in keyof Calls]: Omit<Calls[Area], Area extends keyof Own ? keyof Own[Area] : never>;
};

/** A job is answered at once with its id and its title. Its progress and its outcome follow as events. */
export type Reply = Outcome & { jobTitle?: string };

async function routesOf(api: Api, own: ByName<Call>): Promise<Map<string, Route>> {
  const routes = new Map<string, Route>();
  for (const area of areaNames) {
    const methods = api[area] as unknown as Record<string, Route['answer']>;
    for (const [key, call] of Object.entries(await callsOf(area)))
      if (!call.isHostOnly) routes.set(`${area}.${key}`, { call, answer: methods[key]! });
  }
  for (const [area, calls] of Object.entries(own)) {
    for (const [key, call] of Object.entries(calls))
      routes.set(`${area}.${key}`, { call, answer: call.answer as Route['answer'] });
  }
  return routes;
}

/** Stands between one window and the engine: nothing reaches that unless a call's declaration allows it. */
export class Dispatcher {
  /** Asked before the window closes; false keeps it open. */
  readonly mayClose: () => Promise<boolean>;
  readonly #routes: Promise<Map<string, Route>>;
  readonly #chosenPaths = new Set<string>();
  readonly #openQuestions = new Map<string, Promise<boolean>>();
  readonly #emit: Emit;
  readonly #jobs: Jobs;
  readonly #feed: ProjectFeed;
  /** Undefined once the window listens. */
  #heldCommands: Command[] | undefined = [];

  constructor(api: Api, desktop: Desktop, send: (event: string, payload: unknown) => void) {
    const emit: Emit = (this.#emit = (area, name, payload) => send(`${area}.${name}`, payload));
    const desk: Desk = {
      ...this.#notingChoices(desktop),
      api,
      emit,
      settings: new SettingsStore(desktop.userDataFolder),
      mayRead: (file) => this.#mayRead(file, desktop.dialogs),
    };
    this.#jobs = new Jobs(emit);
    this.#feed = new ProjectFeed(api, (delta) => emit('shell', 'projectChanged', delta));
    const throttle = new Throttle(WINDOW_UPDATE_MS);
    api.onLive((live) => throttle.request(() => emit('runs', 'live', live)));
    const document = openDocument(desk);
    this.mayClose = document.mayClose;
    this.#routes = windowCalls(desk, document, this.#jobs, () => this.#greetWindow()).then((own) =>
      routesOf(api, own),
    );
  }

  /** Never rejects. */
  async handle(name: string, given: unknown): Promise<Reply> {
    const route = (await this.#routes).get(name);
    const outcome = await this.#settle(() => {
      if (!route) throw new InputError(`There is no request called "${name}".`);
      const { input, read, written } = parseInput(name, route.call, given);
      const stranger = read.find((file) => !this.#chosenPaths.has(file));
      if (stranger)
        throw new InputError(`Weft reads only files that you choose, and ${stranger} was not chosen.`);
      if (written.length > 0) throw new InputError('Weft writes only files that you name in its dialogs.');
      if (!route.call.jobTitle) return route.answer(input, silentMonitor());
      return this.#jobs.start((monitor) => this.#settle(() => route.answer(input, monitor)));
    });
    return route?.call.jobTitle ? { ...outcome, jobTitle: route.call.jobTitle } : outcome;
  }

  command(command: Command): void {
    if (this.#heldCommands) this.#heldCommands.push(command);
    else this.#emit('shell', 'command', command);
  }

  /** For files that the user dropped, picked from the recent list, or named on the command line. */
  openFiles(files: string[]): void {
    this.#allow(files);
    const project = files.find((file) => path.extname(file).toLowerCase() === '.weft');
    if (project) this.command({ name: 'open-project', path: project });
    else if (files.length > 0) this.command({ name: 'open-files', paths: files });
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
    const message = 'This run reads a file outside the project';
    const question =
      this.#openQuestions.get(file) ??
      agrees(dialogs, 'Read the file', { type: 'question', message, detail: file }).finally(() =>
        this.#openQuestions.delete(file),
      );
    this.#openQuestions.set(file, question);
    if (await question) this.#allow([file]);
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
}
