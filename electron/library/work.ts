// Turns a caller's `signal` and `onProgress` into what the engine's calls take.
import { CancelFlag } from '../common/cancel-flag.ts';
import { CancelledError, WeftError } from '../common/errors.ts';
import type { Monitor } from '../common/progress.ts';
import type { RunRecord } from '../common/run.ts';
import type { Api } from '../engine/api/api.ts';
import { splitWorkOptions } from './checks.ts';
import type { WorkOptions } from './types.ts';

/** What `onProgress` throws stops the work, and comes out of the call: on its own it would end the process. */
export async function monitored<T>(
  options: WorkOptions,
  work: (monitor: Monitor, stopped: AbortSignal) => Promise<T>,
): Promise<T> {
  const { signal, onProgress } = splitWorkOptions(options).work;
  if (signal?.aborted) throw new CancelledError();
  const [cancel, stopper] = [new CancelFlag(), new AbortController()];
  const thrown: unknown[] = [];
  const stop = (): void => {
    cancel.cancel();
    stopper.abort();
  };
  const report: Monitor['report'] = (progress) => {
    try {
      onProgress?.(progress);
    } catch (error) {
      thrown.push(error);
      stop();
    }
  };
  signal?.addEventListener('abort', stop);
  return work({ cancel, report }, stopper.signal).finally(() => {
    signal?.removeEventListener('abort', stop);
    if (thrown.length > 0) throw thrown[0];
  });
}

/** The runs that `start` queues once they have ended, followed by any that retrain one of them. */
export function endedRuns(
  api: Api,
  options: WorkOptions,
  start: () => Promise<string[]>,
): Promise<RunRecord[]> {
  return monitored(options, async (monitor, stopped) => {
    const queued = new Set(await start());
    const own = (): string[] =>
      api.records.runs
        .filter(({ id, retrains = id }) => queued.has(id) || queued.has(retrains))
        .map(({ id }) => id);
    // It is refused only once the project has closed, which stops them too.
    const cancel = (): void => void api.runs.cancel({ ids: own() }).catch(() => undefined);
    if (stopped.aborted) cancel();
    stopped.addEventListener('abort', cancel);
    const stopListening = api.onLive(
      (live) => live?.progress && own().includes(live.runId) && monitor.report(live.progress),
    );
    const ended: RunRecord[] = [];
    try {
      for (const id of queued) await api.runs.ended({ id });
      for (const id of own()) ended.push(await api.runs.ended({ id }));
    } finally {
      stopListening();
    }
    if (ended.some(({ status, failure }) => status !== 'done' && !failure)) throw new CancelledError();
    const { failure } = ended[0]!;
    if (failure && ended.every((run) => run.failure)) throw new WeftError(failure.code, failure.message);
    return structuredClone(ended);
  });
}
