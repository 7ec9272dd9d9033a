// A worker whose tasks misbehave on request, for tests of the lanes and the queue.
import { threadId } from 'node:worker_threads';
import { InputError } from '../../electron/common/errors.ts';
import { serveTasks } from '../../electron/engine/api/workers/serve-tasks.ts';

/** Blocks the thread, as a native call does. */
function block(milliseconds) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

function spin(cancel) {
  for (;;) {
    cancel.throwIfCancelled();
    block(2);
  }
}

const trial = {
  echo: (input) => ({ input, threadId }),
  spin(_, { monitor }) {
    monitor.report({ stage: 'Preparing' });
    monitor.report({ stage: 'Spinning' });
    spin(monitor.cancel);
  },
  chatter(count, { monitor, emit }) {
    for (let step = 0; step < count; step++) {
      monitor.report({
        stage: `${step < count / 2 ? 'Early' : 'Late'} step ${step}`,
        fraction: step / count,
      });
      if (step % 1000 === 0) emit(step);
    }
  },
  refuse() {
    throw new InputError('That makes no sense.');
  },
  unclonable: () => () => {},
  exit: () => process.exit(3),
  crash: () =>
    new Promise(() =>
      setTimeout(() => {
        throw new Error('Out of the blue');
      }),
    ),
};

/** Stands in for a run. Its `lambda` picks what happens after the first point: 1 spins, 2 fails, 3 kills the worker. */
function execute({ run }, { monitor, emit }) {
  const backend = { name: 'cpu', device: 'trial', passedOver: [] };
  emit({ backend });
  emit({ point: { iteration: 1 } });
  monitor.report({ stage: 'Iteration 2', fraction: 0.5 });
  const { lambda } = run.parameters;
  if (lambda === 1 && run.requested.threads === undefined) spin(monitor.cancel);
  if (lambda === 2) trial.refuse();
  if (lambda === 3) trial.exit();
  emit({ point: { iteration: 2 } });
  return { result: { lambda }, backend, seconds: { load: 0, compute: 0 } };
}

const trials = Object.entries(trial).map(([name, task]) => [`trial.${name}`, task]);
serveTasks({ ...Object.fromEntries(trials), 'runs.execute': execute });
