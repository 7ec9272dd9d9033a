// Everything around Spark, with a script in its place.
import { execFileSync } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { CancelFlag } from '../../../electron/common/cancel-flag.ts';
import { specNamed } from '../../../electron/analyses/specs.ts';
import { executorOf } from '../../../electron/analyses/executors.ts';
import { newRun } from '../../../electron/engine/runs/new-run.ts';
import { exportJob, importResult, runOnSpark } from '../../../electron/engine/runs/spark/run-on-spark.ts';
import { startWeft, weft, weftResult } from '../../support/cli.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { npy, resultMembers, writeStandIn, writeZip } from '../../support/spark.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();
const ROWS = [
  ['ann', 'x', 1],
  ['ann', 'y', 4],
  ['bob', 'z', 3],
];
const PLAIN = { biases: false, factors: 2, testFraction: 0 };
const readJson = (...parts) => JSON.parse(readFileSync(at(...parts), 'utf8'));

function isRunning(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' })
      .trim()
      .startsWith('Z');
  } catch {
    return false;
  }
}

describe('a run on Spark', () => {
  let sandbox, ratings, context;
  beforeEach(() => {
    sandbox = new Sandbox();
    ratings = sandbox.addRatings(ROWS);
    context = { workspace: sandbox.workspace, monitor: { cancel: new CancelFlag(), report() {} } };
    vi.stubEnv('TMPDIR', at());
  });
  afterEach(() => {
    vi.unstubAllEnvs();
    sandbox.close();
  });

  function request(dataset = ratings, analysis = 'als', parameters = PLAIN) {
    const run = newRun(sandbox.project.contents, {
      datasetId: dataset.id,
      analysis,
      parameters,
      choice: { backend: 'spark' },
    });
    return { project: sandbox.project.snapshot(), run };
  }
  const submit = (conf = [], asked = request()) =>
    runOnSpark({ ...asked, settings: { program: writeStandIn(at()), master: 'local[2]', conf } }, context);
  const leftovers = () => readdirSync(sandbox.project.folder).filter((name) => name.startsWith('spark'));

  it('passes each setting as one word, and evaluates the model that comes back', async () => {
    const odd = `spark.app.name=a b; $(touch ${at('made')}) "c" \`d\``;
    const { result, parameters, backend } = await submit([`spark.diary=${at('diary')}`, odd]);
    expect(readJson('diary').words.slice(-3)).toEqual(['--conf', odd, 'job.py']);
    expect([existsSync(at('made')), leftovers()]).toEqual([false, []]);
    // The predictions are 1, 2 and 3.
    expect(result.trainRmse).toBeCloseTo(Math.sqrt(4 / 3), 6);
    expect(result.history).toEqual([{ iteration: 15, trainRmse: result.trainRmse, testRmse: null }]);
    expect([parameters.solver, backend.name, backend.device]).toEqual([
      'exact',
      'spark',
      'local[2] (Spark 4.1.0)',
    ]);
  });

  it('keeps a count past 2^64', async () => {
    const graph = sandbox.addGraph([
      [1, 2],
      [2, 3],
      [3, 1],
    ]);
    const { result } = await submit([], request(graph, 'cliques', { size: 3 }));
    expect(result.counts).toEqual({ 3: String(2n ** 70n) });
  });

  it('is cancelled with every process that it started, even one that ignores the request', async () => {
    context.monitor.report = ({ fraction }) => fraction === 0.4 && context.monitor.cancel.cancel();
    await expect(submit(['spark.act=hang', `spark.diary=${at('diary')}`])).rejects.toMatchObject({
      code: 'cancelled',
    });
    await vi.waitFor(() => expect(readJson('diary').pids.map(isRunning)).toEqual([false, false]), 10_000);
    expect(leftovers()).toEqual([]);
  });

  it('fails with its cause, a hint and its log, all without secrets', async () => {
    vi.stubEnv('STORE_SECRET_KEY', 'open-sesame');
    const { message } = await submit(['spark.act=fail']).catch((error) => error);
    expect(message).toMatch(
      /^Spark failed: Job aborted.* Raise spark.driver.memory.*\n\n[^]*OutOfMemoryError/,
    );
    const log = readFileSync(/log is in (.*), and ends/.exec(message)[1], 'utf8');
    expect(log).toContain('at a.Frame');
    expect(message + log).not.toMatch(/hunter22|open-sesame/);
  });

  it.each([
    ['refuse', 'input', /^It has no column "who"\.$/],
    ['crash', 'internal', /status 3\. Spark needs Java[^]*JAVA_HOME is not set/],
    ['forget', 'internal', /left no result\. It printed nothing/],
  ])('tells of a Spark that does %s', async (act, code, message) => {
    await expect(submit([`spark.act=${act}`])).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });

  it('exports to an ordinary new folder, or fills an empty one in place', async () => {
    mkdirSync(at('empty'));
    symlinkSync(at('empty'), at('link'));
    for (const name of ['new', 'link']) await exportJob({ ...request(), folder: at(name) }, context);
    expect(readdirSync(at('new'))).toContain('job.json');
    expect(readdirSync(at('empty'))).toEqual(readdirSync(at('new')));
    expect(statSync(at('new')).mode).toBe(statSync(at('empty')).mode);
    expect(readdirSync(at()).filter((name) => name.includes('partial'))).toEqual([]);
  });

  it('imports only a sound result of the very job', async () => {
    await exportJob({ ...request(), folder: at('job') }, context);
    await expect(exportJob({ ...request(), folder: at('job') }, context)).rejects.toThrow('already exists');
    const good = resultMembers(readJson('job', 'job.json'));
    const take = async (changes, asked = request()) =>
      importResult({ ...asked, file: await writeZip(at('result.zip'), { ...good, ...changes }) }, context);

    await expect(take({}, request(ratings, 'als', { ...PLAIN, lambda: 0.2 }))).rejects.toThrow('another job');
    await expect(take({}, request(sandbox.addRatings(ROWS.with(0, ['ann', 'x', 2]))))).rejects.toThrow(
      'another job',
    );
    for (const [changes, cause] of [
      [{ 'result.json': undefined }, 'no result.json'],
      [{ 'result.json': Buffer.from('{') }, 'not JSON'],
      [{ 'result.json': { ...good['result.json'], version: 2 } }, '"version" is wrong'],
      [{ 'result.json': { ...good['result.json'], answer: {} } }, '"users" is wrong'],
      [{ 'item-factors.npy': undefined }, 'no item-factors.npy'],
      [{ 'item-factors.npy': npy('float32', [2, 3], [1, 2, 3, 4, 5, 6]) }, 'must be 3 × 2'],
      [{ 'item-factors.npy': npy('float32', [3, 2], [1, 2, 3]) }, 'not as long as'],
      [{ 'item-factors.npy': npy('int32', [3, 2], [1, 2, 3, 4, 5, 6]) }, 'holds int32'],
      [{ 'item-factors.npy': npy('float32', [3, 2], [1, 2, NaN, 4, 5, 6]) }, 'holds NaN'],
    ]) {
      await expect(take(changes)).rejects.toMatchObject({
        code: 'input',
        message: expect.stringContaining(cause),
      });
    }
    writeFileSync(at('text.zip'), 'no archive');
    await expect(importResult({ ...request(), file: at('text.zip') }, context)).rejects.toThrow('damaged');
    expect(
      existsSync(`${sandbox.project.folder}/runs`) ? readdirSync(`${sandbox.project.folder}/runs`) : [],
    ).toEqual([]);
    expect((await take({})).result.trainRmse).toBeCloseTo(Math.sqrt(4 / 3), 6);
  });
});

describe('what Spark is not asked for', () => {
  it.each([
    ['als', {}, false, 'no biases'],
    ['implicit-als', { lambda: 0 }, false, 'λ above 0'],
    ['implicit-als', { earlyStopping: true }, false, 'stop early'],
    ['implicit-als', { startFrom: 'run' }, false, 'random factors'],
    ['implicit-als', { cgSteps: 3 }, false, 'solver steps'],
    ['implicit-als', { split: 'time' }, true, 'at random or into folds'],
    ['cliques', {}, false, 'at most 8'],
    ['cliques', { size: 9 }, false, 'at most 8'],
    ['motifs', { randomGraphs: 5 }, false, 'random graphs'],
    ['match', { pattern: 'house', participation: true }, false, 'each vertex'],
    ['match', { pattern: 'house', anchor: '1' }, true, 'one vertex'],
  ])('refuses %s with %j, and has a remedy', (analysis, parameters, onLocation, cause) => {
    const obstaclesOf = (given) =>
      executorOf({ backend: 'spark' }).obstacles(specNamed(analysis), given, { isLocation: onLocation });
    const [obstacle, ...others] = obstaclesOf(parameters);
    expect([obstacle.message, others]).toEqual([expect.stringContaining(cause), []]);
    expect(obstaclesOf({ ...parameters, ...obstacle.remedy })).toEqual([]);
  });
});

describe('the command', () => {
  function ratingsFile() {
    writeFileSync(at('ratings.csv'), `user,item,rating\n${ROWS.join('\n')}\n`);
    return at('ratings.csv');
  }
  const plain = ['--no-biases', '--factors', 2, '--test-fraction', 0];

  it('exports a job, imports its result as a run, and recommends from it', async () => {
    const als = ['als', ratingsFile(), ...plain];
    await weftResult(...als, '--export-job', at('job'));
    execFileSync(writeStandIn(at()), { cwd: at('job') });
    const { stdout } = await weft(
      ...als,
      '--import-result',
      at('job', 'result.zip'),
      '--project',
      at('p.weft'),
      '--json',
    );
    expect(JSON.parse(stdout).backend).toBe('spark');
    const { items } = await weftResult('recommend', at('p.weft'), '--for', 'bob');
    expect(items.map(({ id, score }) => [id, score])).toEqual([
      ['y', 2],
      ['x', 1],
    ]);
  });

  it("keeps a location's model by its own ids, and no settings", async () => {
    const [project, program] = [at('p.weft'), writeStandIn(at())];
    const spark = ['--spark-submit', program, '--spark-conf', 'spark.yarn.queue=night-shift'];
    const result = await weftResult(
      'als',
      'file:///cluster/ratings',
      '--no-biases',
      ...spark,
      '--project',
      project,
    );
    expect(result).toMatchObject({ testRmse: 0.9, users: 2, history: [{ iteration: 15 }] });
    expect(readFileSync(project, 'latin1')).not.toMatch(/night-shift|spark-submit/);
    const { stdout, stderr } = await weft(
      'recommend',
      project,
      '--for',
      '007',
      '--top',
      2,
      '--explain',
      '--json',
    );
    expect(JSON.parse(stdout).result.items.map(({ id }) => id)).toEqual(['=1+1', 'b']);
    expect(stderr).toContain('already rated');
    await weftResult('export', project, '--run', 'ALS 1', '--what', 'user-factors', '--out', at('users.csv'));
    expect(readFileSync(at('users.csv'), 'utf8')).toMatch(/007,1,0[^]*NA,1,0/);
    await weftResult('export', project, '--what', 'report', '--out', at('report.html'));
    expect(readFileSync(at('report.html'), 'utf8')).toContain('<p>ratings, on a cluster</p>');
    expect(await weft('als', project)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('only the Spark backend'),
    });
  });

  it('never takes Spark by itself, and refuses by name', async () => {
    const [file, program] = [ratingsFile(), writeStandIn(at())];
    const env = { ...process.env, WEFT_SPARK_SUBMIT: program };
    const json = async (...words) =>
      JSON.parse((await startWeft([...words, '--json'], { env }).ended).stdout);
    expect((await json('devices')).result.backends.at(-1)).toMatchObject({ name: 'spark', available: true });
    expect((await json('als', file, ...plain)).backend).not.toBe('spark');
    for (const [words, cause] of [
      [['als', file, '--backend', 'spark'], 'no biases. Try --no-biases'],
      [['als', file, '--backend', 'cpu', '--spark-master', 'local'], 'cannot go with --backend cpu'],
      [['als', file, ...plain, '--backend', 'spark', '--estimate'], '--estimate has no meaning on Spark'],
      [['frequent', file, '--backend', 'spark'], 'does not run on Spark'],
      [['match', 'file:///cluster/edges', '--pattern', 'a:X-b', '--backend', 'spark'], 'no labels'],
    ]) {
      expect(await weft(...words)).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
    }
  });

  it.each([
    ['SIGINT', 130],
    ['SIGKILL', null],
  ])('leaves no Spark behind on %s', async (signal, status) => {
    const conf = ['spark.act=hang', `spark.diary=${at('diary')}`].flatMap((setting) => [
      '--spark-conf',
      setting,
    ]);
    const { child, ended } = startWeft([
      'als',
      ratingsFile(),
      ...plain,
      '--spark-submit',
      writeStandIn(at()),
      ...conf,
    ]);
    await vi.waitFor(() => expect(readJson('diary').pids).toHaveLength(2), 60_000);
    child.kill(signal);
    expect((await ended).status).toBe(status);
    await vi.waitFor(() => expect(readJson('diary').pids.map(isRunning)).toEqual([false, false]), 10_000);
  });
});
