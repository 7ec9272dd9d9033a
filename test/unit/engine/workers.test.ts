import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { CancelFlag } from '../../../electron/common/cancel-flag.ts';
import { Engine } from '../../../electron/engine/api/engine.ts';
import { Project } from '../../../electron/engine/project/project.ts';

const trialWorker = path.join(import.meta.dirname, '../../support/trial-worker.ts');
const cancelled = { code: 'cancelled' };

describe('worker lanes', () => {
  let engine;
  beforeEach(() => {
    engine = new Engine(Project.create(tmpdir()), { workerEntry: trialWorker });
  });
  afterEach(async () => {
    await engine.close();
    engine.project.close();
  });

  /** Resolves once the task is blocking its thread, and its last stage has arrived in spite of the throttling. */
  async function occupy(lane) {
    const cancel = new CancelFlag();
    const report = vi.fn();
    const ended = engine.perform(lane, 'trial.spin', undefined, { cancel, report }).catch((error) => error);
    await vi.waitUntil(() => report.mock.lastCall?.[0].stage === 'Spinning', 30_000);
    return { cancel, ended };
  }

  it('gives a task the runs as they are now, though it is sent only those that changed', async () => {
    const [a, b] = [{ id: 'a', note: 'first' }, { id: 'b' }];
    const unsendable = [b, { id: 'c', note() {} }];
    for (const runs of [[a], [a, b], [{ ...a, note: 'changed' }, b], [b], unsendable, [a, b], []]) {
      const echoed = engine.perform('runs', 'trial.echo', { project: { runs } });
      if (runs === unsendable) await expect(echoed).rejects.toThrow();
      else expect((await echoed).input).toEqual({ project: { runs } });
    }
  });

  it('keeps a thread from one task to the next, and carries errors with their codes', async () => {
    const first = await engine.perform('files', 'trial.echo', { big: 2n ** 70n });
    expect(first.input).toEqual({ big: 2n ** 70n });
    await expect(engine.perform('files', 'trial.refuse')).rejects.toMatchObject({
      code: 'input',
      message: 'That makes no sense.',
    });
    await expect(engine.perform('files', 'trial.unknown')).rejects.toThrow('no task "trial.unknown"');
    await expect(engine.perform('files', 'trial.unclonable')).rejects.toThrow('could not be cloned');
    await expect(engine.perform('files', 'trial.echo', () => {})).rejects.toThrow('could not be cloned');
    expect((await engine.perform('files', 'trial.echo')).threadId).toBe(first.threadId);
  });

  it('answers a query while another lane is busy, and cancels waiting and running tasks without losing the thread', async () => {
    const { threadId } = await engine.perform('runs', 'trial.echo');
    const running = await occupy('runs');
    const cancel = new CancelFlag();
    const waiting = engine.perform('runs', 'trial.echo', 1, { cancel });
    expect((await engine.perform('queries', 'trial.echo', 2)).input).toBe(2);

    cancel.cancel();
    await expect(waiting).rejects.toMatchObject(cancelled);
    running.cancel.cancel();
    expect(await running.ended).toMatchObject(cancelled);
    expect((await engine.perform('runs', 'trial.echo')).threadId).toBe(threadId);
  });

  it('thins out progress, and loses no event', async () => {
    await engine.perform('files', 'trial.echo');
    const [report, onEvent] = [vi.fn(), vi.fn()];
    // While this thread's clock stands still, only the first report is due.
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
    await engine.perform('files', 'trial.chatter', 100_000, { report, onEvent }).finally(vi.useRealTimers);
    expect(report).toHaveBeenCalledOnce();
    expect(onEvent.mock.calls.flat()).toEqual(Array.from({ length: 100 }, (_, step) => step * 1000));
  });

  it('fails the task of a thread that dies, and serves the next on a new one', async () => {
    const [exit, crash, echo] = await Promise.allSettled(
      ['exit', 'crash', 'echo'].map((name) => engine.perform('runs', `trial.${name}`, 7)),
    );
    expect(exit.reason.message).toBe('The worker thread stopped unexpectedly.');
    expect(crash.reason.message).toContain('Out of the blue');
    expect(echo.value.input).toBe(7);
  });

  it('stops all work before it swaps the project, and takes none once closed', async () => {
    const { ended } = await occupy('files');
    const [first, second] = [engine.project, Project.create(tmpdir())];
    expect(await engine.replaceProject(second)).toBe(first);
    first.close();
    expect(await ended).toMatchObject(cancelled);
    expect((await engine.perform('files', 'trial.echo', 1)).input).toBe(1);
    await engine.close();
    await expect(engine.perform('files', 'trial.echo')).rejects.toMatchObject(cancelled);
  });
});
