import { MessageChannel, parentPort, workerData } from 'node:worker_threads';
import { CancelFlag } from '../../../common/cancel-flag.ts';
import { toFailure } from '../../../common/errors.ts';
import type { Progress } from '../../../common/progress.ts';
import { execute } from '../../runs/executors.ts';
import { Workspace, type TaskContext } from '../../runs/workspace.ts';
import { areaNames, callsOf } from '../calls/index.ts';
import { openRemoteKernels } from '../../devices/webgpu/remote-kernels.ts';
import { setWebGpuSource } from '../../devices/webgpu/webgpu-backend.ts';
import type { FromWorker, ToWorker, WorkerSetup } from './messages.ts';
import { SharedRuns } from './shared-runs.ts';

const REPORT_INTERVAL_MS = 25;

function post(message: FromWorker): void {
  parentPort!.postMessage(message);
}

/**
 * No timer fires while a worker computes, so a dropped report cannot be sent later. One that begins a new stage
 * therefore always goes through; one that only has other numbers in it may be dropped.
 */
function thinnedReporter(): (progress: Progress) => void {
  let lastAt = -Infinity;
  let lastWords = '';
  return (progress) => {
    const now = performance.now();
    const words = progress.stage.replace(/[\d.,]+/g, '');
    if (words === lastWords && now - lastAt < REPORT_INTERVAL_MS) return;
    [lastAt, lastWords] = [now, words];
    post({ type: 'progress', progress });
  };
}

function useRelayedGpu(cancelOfTask: () => CancelFlag | undefined): void {
  setWebGpuSource((options) => {
    const { port1: near, port2: port } = new MessageChannel();
    parentPort!.postMessage({ type: 'gpu', port } satisfies FromWorker, [port]);
    return openRemoteKernels(near, options, cancelOfTask());
  });
}

type Task = (input: never, context: TaskContext) => unknown;

async function taskNamed(name: string): Promise<Task | undefined> {
  if (name === 'runs.execute') return execute;
  const [area, key = ''] = name.split('.');
  const known = areaNames.find((one) => one === area);
  return known && (await callsOf(known))[key]?.worker?.work;
}

/** The body of a worker thread. Its lane sends it one task at a time: a run, or the work of a call. */
export function serveTasks(standIns: Record<string, Task> = {}): void {
  const workspace = new Workspace();
  const runs = new SharedRuns();
  let cancel: CancelFlag | undefined;
  if ((workerData as WorkerSetup).relaysGpu) useRelayedGpu(() => cancel);

  async function perform({ name, input, cancelWord }: ToWorker & { type: 'task' }): Promise<void> {
    try {
      const task = standIns[name] ?? (await taskNamed(name));
      if (!task) throw new Error(`There is no task "${name}".`);
      cancel = new CancelFlag(cancelWord);
      const monitor = { cancel, report: thinnedReporter() };
      monitor.cancel.throwIfCancelled();
      const emit = (event: unknown): void => post({ type: 'event', event });
      const outcome = { value: await task(input as never, { monitor, workspace, emit }) };
      post({ type: 'ended', outcome });
      runs.learn(outcome);
    } catch (error) {
      post({ type: 'ended', outcome: { failure: toFailure(error) } });
    }
  }

  parentPort!.on('message', (message: ToWorker) => {
    if (message.type === 'task') return void perform({ ...message, input: runs.restore(message.input) });
    workspace.close();
    if (message.type === 'close') parentPort!.close();
  });
}
