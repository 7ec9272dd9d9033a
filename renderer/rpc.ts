import { createBirpc } from 'birpc';
import { getCurrentScope, nextTick, onScopeDispose, shallowReactive } from 'vue';
import type { z } from 'zod';
import { WeftError } from '../electron/common/errors.ts';
import { Listeners } from '../electron/common/listeners.ts';
import type { Progress } from '../electron/common/progress.ts';
import type { Bridge } from '../electron/common/rpc/bridge.ts';
import type { Call, Calls, Outcome, OutputOf } from '../electron/common/rpc/call.ts';
import { contract, type Area, type Contract, type Events } from '../electron/common/rpc/contract.ts';

/** Only jobs report progress and can be cancelled. A cancelled one rejects with the code `cancelled`. */
export interface CallOptions {
  onProgress?(progress: Progress): void;
  signal?: AbortSignal;
}

export interface Job {
  title: string;
  progress?: Progress;
}

type Method<C> = C extends Call
  ? (input: z.input<C['input']>, options?: CallOptions) => Promise<OutputOf<C>>
  : never;
type Api = { [A in Area]: { [Name in keyof Contract[A]]: Method<Contract[A][Name]> } };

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

const rpc = createBirpc<Record<string, (input: unknown) => Outcome>>(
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
export function onEvent<A extends Area, Name extends keyof Events[A] & string>(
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
  jobs.set(id, { title });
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
      jobs.delete(id);
      resolve(event.outcome);
    });
  });
}

function methodsOf(area: string, calls: Calls): object {
  return Object.fromEntries(
    Object.entries(calls).map(([name, { jobTitle }]) => [
      name,
      async (input: unknown, options: CallOptions = {}) => {
        const outcome = await rpc.$call(`${area}.${name}`, withoutProxies(input));
        // They were sent ahead of the answer, and the caller may rely on them.
        deliverEvents();
        const value = valueOf(outcome);
        return jobTitle ? valueOf(await follow(value as number, jobTitle, options)) : value;
      },
    ]),
  );
}

/** `await api.area.name(input)` gives the call's output, or throws a WeftError. */
export const api = Object.fromEntries(
  Object.entries(contract).map(([area, calls]) => [area, methodsOf(area, calls)]),
) as Api;
