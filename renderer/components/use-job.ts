import { onScopeDispose, shallowReactive } from 'vue';
import { toFailure } from '../../electron/common/errors.ts';
import type { Progress } from '../../electron/common/progress.ts';
import type { CallOptions } from '../rpc.ts';

interface FormJob {
  isRunning: boolean;
  progress?: Progress;
  /** Why the last attempt failed. */
  problem?: string;
  /** Gives nothing if the work was cancelled or failed, or is already under way. */
  start<Output>(work: (options: CallOptions) => Promise<Output>): Promise<Output | undefined>;
  cancel(): void;
}

/** A job whose progress and failure are shown by the form that starts it. */
export function useJob(): FormJob {
  let controller: AbortController | undefined;
  /** With no form left to show a failure, it is thrown. */
  let isGone = false;
  onScopeDispose(() => (isGone = true));
  const job: FormJob = shallowReactive({
    isRunning: false,
    async start<Output>(work: (options: CallOptions) => Promise<Output>) {
      if (job.isRunning) return undefined;
      const { signal } = (controller = new AbortController());
      [job.isRunning, job.progress, job.problem] = [true, undefined, undefined];
      try {
        return await work({ signal, onProgress: (now) => (job.progress = now) });
      } catch (error) {
        if (isGone) throw error;
        const { code, message } = toFailure(error);
        if (!signal.aborted && code !== 'cancelled') job.problem = message;
        return undefined;
      } finally {
        job.isRunning = false;
      }
    },
    cancel: () => controller?.abort(),
  });
  return job;
}
