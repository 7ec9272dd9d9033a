import { createBirpc } from 'birpc';
import { getCurrentScope, nextTick, onScopeDispose, shallowReactive } from 'vue';
import { WeftError, type Outcome } from '../electron/common/errors.ts';
import { Listeners } from '../electron/common/listeners.ts';
import type { Progress } from '../electron/common/progress.ts';
import type { Bridge } from '../electron/common/bridge.ts';
import type { Methods } from '../electron/engine/api/call.ts';
import type { Events } from '../electron/main/desk/desktop.ts';
import type { PageCalls, Reply } from '../electron/main/desk/dispatcher.ts';

/** Only jobs report progress and can be cancelled. A cancelled one rejects with the code `cancelled`. */
export interface CallOptions {
  onProgress?(progress: Progress): void;
  signal?: AbortSignal;
}

export interface Job {
  title: string;
  progress?: Progress;
}

/** A job that ends sooner than this, as the turn of a page does, would only make the status bar flicker. */
const UNSEEN_JOB_MS = 150;
const REST_PER_WORK = 4;
const LONGEST_REST_MS = 300;

const bridge = (window as unknown as { weft: Bridge }).weft;
const events = new Listeners<[string, unknown]>();

const waitingEvents: [string, unknown][] = [];
let resting = false;

function deliverEvents(): void {
  for (const event of waitingEvents.splice(0)) events.emit(...event);
}

/** Events that come while the page rests from drawing are drawn together, so a slow machine never falls behind. */
async function deliverThenRest(): Promise<void> {
  resting = waitingEvents.length > 0;
  if (!resting) return;
  const began = performance.now();
  try {
    deliverEvents();
    await nextTick();
  } finally {
    setTimeout(deliverThenRest, Math.min(LONGEST_REST_MS, (performance.now() - began) * REST_PER_WORK));
  }
}

const rpc = createBirpc<Record<string, (input: unknown) => Reply>>(
  {},
  {
    post: bridge.post,
    on: (hear) => bridge.listen(([message]) => hear(message)),
    resolver: (name) => (payload: unknown) => {
      waitingEvents.push([name, payload]);
      if (!resting) void deliverThenRest();
    },
    // A call may wait on a dialog for as long as the user likes.
    timeout: -1,
  },
);

/** The jobs under way, by id. */
export const jobs = shallowReactive(new Map<number, Job>());

/** Returns the function that unsubscribes. In a component or a store, that happens by itself. */
export function onEvent<A extends keyof Events, Name extends keyof Events[A] & string>(
  area: A,
  name: Name,
  listener: (payload: Events[A][Name]) => unknown,
): () => void {
  const stop = events.add((event, payload) => {
    if (event === `${area}.${name}`) listener(payload as Events[A][Name]);
  });
  if (getCurrentScope()) onScopeDispose(stop);
  return stop;
}

/** Vue's reactive proxies cannot be cloned into another process. */
function withoutProxies(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutProxies);
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withoutProxies(inner)]));
}

function valueOf(outcome: Outcome): unknown {
  if ('failure' in outcome) throw new WeftError(outcome.failure.code, outcome.failure.message);
  return outcome.value;
}

function follow(id: number, title: string, { onProgress, signal }: CallOptions): Promise<Outcome> {
  const cancel = (): void => void api.shell.cancelJob({ id });
  const showing = setTimeout(() => jobs.has(id) || jobs.set(id, { title }), UNSEEN_JOB_MS);
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  const stopProgress = onEvent('shell', 'jobProgress', (event) => {
    if (event.id !== id) return;
    jobs.set(id, { title, progress: event.progress });
    onProgress?.(event.progress);
  });
  return new Promise((resolve) => {
    const stopEnded = onEvent('shell', 'jobEnded', (event) => {
      if (event.id !== id) return;
      stopProgress();
      stopEnded();
      signal?.removeEventListener('abort', cancel);
      clearTimeout(showing);
      jobs.delete(id);
      resolve(event.outcome);
    });
  });
}

async function ask(name: string, input: unknown, options: CallOptions = {}): Promise<unknown> {
  const reply = await rpc.$call(name, withoutProxies(input));
  // They were sent ahead of the answer, and the caller may rely on them.
  deliverEvents();
  const value = valueOf(reply);
  return reply.jobTitle ? valueOf(await follow(value as number, reply.jobTitle, options)) : value;
}

function byName(member: (name: string) => unknown): object {
  return new Proxy({}, { get: (_, name) => member(String(name)) });
}

/** `await api.area.name(input)` gives the call's output, or throws a WeftError. */
export const api = byName((area) => byName((name) => ask.bind(null, `${area}.${name}`))) as Methods<
  PageCalls,
  CallOptions
>;
