import fc from 'fast-check';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { isActive } from '../../../electron/common/run.ts';
import { TimeLeft } from '../../../electron/common/time-left.ts';
import { Engine } from '../../../electron/engine/api/engine.ts';
import { Sandbox } from '../../support/sandbox.ts';

const [FINISH, SPIN, FAIL, DIE] = [0, 1, 2, 3];

describe('the run queue', () => {
  let sandbox, engine, dataset;
  beforeAll(() => {
    sandbox = new Sandbox();
    dataset = sandbox.addRatings([['a', 'x', 1]]);
    engine = new Engine(sandbox.project, {
      workerEntry: path.join(import.meta.dirname, '../../support/trial-worker.ts'),
    });
  });
  afterAll(async () => {
    await engine.close();
    sandbox.close();
  });

  const start = (...lambdas) =>
    engine.runs
      .start(
        lambdas.map((lambda) => ({
          datasetId: dataset.id,
          analysis: 'als',
          parameters: { lambda },
          choice: { backend: 'cpu' },
        })),
      )
      .map(({ id }) => id);
  const record = (id) => engine.project.contents.runs.find((run) => run.id === id);
  const statuses = (ids) => ids.map((id) => record(id).status);
  const underWay = (id) =>
    vi.waitUntil(() => engine.runs.live?.runId === id && engine.runs.live.progress, 30_000);

  it('goes on past a run that fails or kills its worker', async () => {
    const ids = start(FAIL, DIE, FINISH);
    expect(statuses(ids)).toEqual(['running', 'queued', 'queued']);
    expect(await engine.runs.ended(ids[2])).toMatchObject({
      result: { lambda: FINISH },
      history: [{ iteration: 1 }, { iteration: 2 }],
    });
    expect(statuses(ids)).toEqual(['failed', 'failed', 'done']);
    expect(record(ids[0]).failure).toEqual({ code: 'input', message: 'That makes no sense.' });
    expect(engine.runs.live).toBeNull();
  });

  it('gives a resumed run the time of all its stretches', async () => {
    const [id] = start(SPIN);
    await underWay(id);
    engine.runs.cancel([id]);
    const first = (await engine.runs.ended(id)).seconds;
    expect(first.compute).toBeGreaterThan(0);
    const earlier = { load: 1000, compute: 5000 };
    engine.project.updateRun(id, {
      seconds: earlier,
      parameters: { ...record(id).parameters, lambda: FINISH },
    });
    engine.runs.resume(id);
    const [unbroken] = start(FINISH);
    const { load, compute } = (await engine.runs.ended(unbroken)).seconds;
    expect(record(id).seconds).toEqual({ load: 1000 + load, compute: 5000 + compute });
  });

  it('queues nothing when one request of many is bad', () => {
    const before = engine.project.contents;
    expect(() => start(FINISH, -1)).toThrow('must be at least 0');
    expect(engine.project.contents).toBe(before);
  });

  it('checks a long list over several tasks, and still queues all or none', async () => {
    const many = (datasetId, last = FINISH) =>
      [...Array(119).fill(SPIN), last].map((lambda) => ({
        datasetId,
        analysis: 'als',
        parameters: { lambda },
        choice: { backend: 'cpu' },
      }));
    const count = () => engine.project.contents.runs.length;
    const before = count();
    await expect(engine.runs.startGradually(many(dataset.id, -1))).rejects.toThrow('must be at least 0');
    expect(count()).toBe(before);

    const starting = engine.runs.startGradually(many(dataset.id));
    await new Promise(setImmediate);
    expect(count()).toBe(before);
    const ids = [...start(SPIN), ...(await starting).map(({ id }) => id)];
    expect(new Set(ids.map((id) => record(id).name)).size).toBe(121);
    engine.runs.cancel(ids);
    await engine.runs.ended(ids[0]);
  });

  it('names and cancels a long queue as one change each', async () => {
    const ids = start(...Array(300).fill(SPIN));
    const numbers = ids.map((id) => Number(record(id).name.replace('ALS ', '')));
    expect(numbers).toEqual(numbers.map((_, at) => numbers[0] + at));
    const changed = vi.fn();
    const stop = engine.onProjectChange(changed);
    engine.runs.cancel(ids);
    stop();
    expect(changed).toHaveBeenCalledOnce();
    await engine.runs.ended(ids[0]);
    expect(new Set(statuses(ids))).toEqual(new Set(['cancelled']));
    engine.project.delete(ids);
  });

  it('shows a run live, cancels it, and resumes it without doubling its history', async () => {
    const [first, second] = start(SPIN, FINISH);
    await underWay(first);
    expect(record(first)).toMatchObject({ history: [{ iteration: 1 }], backend: { device: 'trial' } });
    expect(() => engine.runs.resume(first)).toThrow('is running');
    engine.runs.cancel([second]);
    expect(statuses([first, second])).toEqual(['running', 'cancelled']);
    engine.runs.cancel([first]);
    expect(await engine.runs.ended(first)).toMatchObject({
      status: 'cancelled',
      history: [{ iteration: 1 }],
    });

    engine.runs.resume(first, { backend: 'cpu', threads: 1 });
    expect(await engine.runs.ended(first)).toMatchObject({
      status: 'done',
      history: [{ iteration: 1 }, { iteration: 2 }],
    });
  });

  it('stops runs that are deleted, and undo brings them back as interrupted', async () => {
    const ids = start(SPIN, SPIN);
    await underWay(ids[0]);
    engine.project.delete([dataset.id]);
    await vi.waitUntil(() => !engine.runs.live, 30_000);
    engine.project.edits.undo();
    await sleep(0);
    expect(statuses(ids)).toEqual(['interrupted', 'interrupted']);
  });

  it('tells of a queued run’s cancellation without waiting for the one ahead', async () => {
    const ids = start(SPIN, FINISH);
    const ended = engine.runs.ended(ids[1]);
    engine.runs.cancel([ids[1]]);
    expect((await ended).status).toBe('cancelled');
    await engine.runs.interruptAll();
    expect(statuses(ids)).toEqual(['interrupted', 'cancelled']);
  });

  it('leaves nothing active or lost after any mix of starts, cancels and resumes', async () => {
    const step = fc.tuple(fc.constantFrom('start', 'cancel', 'resume', 'wait'), fc.nat(20));
    const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 30 }), async (steps) => {
      const ids = start(FINISH);
      for (const [action, pick] of steps) {
        const id = ids[pick % ids.length];
        if (action === 'start') ids.push(...start(pick % DIE));
        else if (action === 'cancel') engine.runs.cancel([id]);
        else if (action === 'wait') await sleep(pick % 4);
        else if (record(id).status === 'cancelled') engine.runs.resume(id);
        expect(statuses(ids).filter((status) => status === 'running').length).toBeLessThan(2);
      }
      engine.runs.cancel(ids.filter((id) => record(id).parameters.lambda === SPIN));
      for (const run of await Promise.all(ids.map((id) => engine.runs.ended(id)))) {
        expect(['cancelled', ['done', 'cancelled', 'failed'][run.parameters.lambda]]).toContain(run.status);
      }
      expect(engine.project.contents.runs.filter(isActive)).toEqual([]);
    });
    await fc.assert(property, { seed: 5, numRuns: 30 });
  });
});

it('estimates the time left from the pace since the first report', () => {
  const timeLeft = new TimeLeft();
  expect(timeLeft.estimate(undefined, 0)).toBeUndefined();
  expect(timeLeft.estimate(0.1, 100)).toBeUndefined();
  expect(timeLeft.estimate(0.4, 106)).toBeCloseTo(12);
});

it('does not let quick early stages shorten the time left in a slow one', () => {
  const timeLeft = new TimeLeft();
  timeLeft.estimate(0, 0);
  // Three quarters go at once, and the last takes 1,000 s.
  const estimates = [0.1, 0.5, 1, 1.5, 2, 3].map((at) => timeLeft.estimate(0.75 + at / 4000, at));
  expect(estimates.slice(2)).toEqual([999, 998.5, 998, 997].map((left) => expect.closeTo(left)));
});
