import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { specs } from '../../../electron/analyses/specs.ts';
import { fieldsOf } from '../../../electron/common/parameters/fields.ts';
import { flagOf, shellQuote } from '../../../electron/common/command-line.ts';
import { commandFile, oldestNode, startWeft, weft, weftResult } from '../../support/cli.ts';
import { dataFile, describeWithData } from '../../support/real-data.ts';
import { manyRatings } from '../../support/many-ratings.ts';
import { useTemporaryFolder } from '../../support/temporary-folder.ts';

const at = useTemporaryFolder();
const onWindows = process.platform === 'win32';
let train, test, graph, project;

function write(name, text) {
  writeFileSync(at(name), text);
  return at(name);
}

beforeEach(() => {
  train = write('train.csv', 'user,item,rating\na,x,4\nb,x,2\n');
  test = write('test.csv', 'user,item,rating\na,y,5\n');
  graph = write('graph.txt', '1 2\n1 3\n2 3\n2 2\n3 1\n');
  project = at('study.weft');
});

describe('answers', () => {
  it('come in one JSON object, with notices on standard error', async () => {
    const { status, stdout, stderr } = await weft('inspect', graph, '--as', 'graph', '--json');
    expect([status, JSON.parse(stdout)]).toEqual([
      0,
      {
        result: {
          vertices: 3,
          edges: 3,
          selfLoops: 1,
          merged: 1,
          directed: true,
          directionFrom: 'pairs',
          arcs: 4,
          reciprocity: 0.5,
        },
        backend: 'cpu',
        seconds: { load: expect.any(Number), compute: expect.any(Number) },
      },
    ]);
    expect(stderr).toMatch(/line 4.*self-loop/);
  });

  it('name the backends, and why one is not available', async () => {
    const { backends } = await weftResult('devices');
    expect(backends.find(({ name }) => name === 'cpu')).toMatchObject({ available: true, reason: null });
    const cuda = backends.find(({ name }) => name === 'cuda');
    const { status, stderr } = await weft('cliques', graph, '--backend', 'cuda');
    expect([status, stderr.includes(cuda.reason)]).toEqual(cuda.available ? [0, false] : [2, true]);
  });

  it('take columns by name or position, filter, and test on a second file', async () => {
    const odd = write('odd.csv', 'p,q,r\n4,x,a\n2,x,b\n');
    const summary = await weftResult(
      'inspect',
      odd,
      '--as',
      'ratings',
      '--user',
      'r',
      '--item',
      2,
      '--value',
      1,
    );
    expect(summary).toEqual({ users: 2, items: 1, ratings: 2, mean: 3 });
    expect(await weftResult('inspect', train, '--value', 'none')).toMatchObject({ ratings: 2, mean: null });
    expect(await weftResult('inspect', train, '--min-value', 3)).toMatchObject({ ratings: 1, mean: 4 });
    expect(await weftResult('als', train, '--test', test, '--no-biases')).toMatchObject({
      testRmse: 2,
      coldRows: 1,
    });
    expect((await weft('als', train, '--test', train, '--min-value', 3, '--json')).stderr).toMatch(
      /filters apply to the training data only[^]*The test data repeats 1 pair /,
    );
  });

  it('warn of a test file whose columns are in another order', async () => {
    const { stderr } = await weft('als', train, '--test', write('turned.csv', 'x,a,4\nx,b,1\n'));
    expect(stderr).toContain('Every test row has a user or an item that was never trained');
    const partly = write('partly.csv', 'a,x,4\nc,x,1\n');
    expect((await weft('als', train, '--test', partly)).stderr).not.toContain('Every test row');
  });

  it('warn that a time of eight digits counts seconds', async () => {
    const dated = write('dated.csv', 'user,item,rating,date\na,x,4,20231231\nb,x,2,20240131\n');
    const { stdout, stderr } = await weft('inspect', dated, '--min-time', 20240101, '--json');
    expect(JSON.parse(stdout).result.ratings).toBe(2);
    expect(stderr).toContain('--min-time 20240101 is taken as seconds');
  });

  it('are tables for people, in which no text can drive the terminal', async () => {
    const name = 'red\x1b[31m\x9b\r';
    expect((await weft('cliques', graph, '--size', 3, '--name', name, '--project', project)).stdout).toMatch(
      /Size +Count\n +3 +1\n/,
    );
    for (const words of [
      ['show', project],
      ['show', project, '--json'],
      ['inspect', project, '--dataset', `${name}?`],
    ]) {
      const { stdout, stderr } = await weft(...words);
      expect(stdout + stderr).toContain('red\\u001b[31m\\u009b');
      expect(stdout + stderr).not.toMatch(/[^\P{Cc}\n]/u);
    }
  });

  it.each(specs)('to --help list every parameter of $name', async (descriptor) => {
    const { status, stdout } = await weft(descriptor.name, '--help');
    expect(status).toBe(0);
    for (const { name } of fieldsOf(descriptor))
      expect(stdout.replaceAll('--no-', '--')).toContain(`  ${flagOf(name)} `);
  });
});

describe('a project', () => {
  it('gathers datasets and runs, which outlive their files and can be used again', async () => {
    const first = await weftResult('als', train, '--test', test, '--factors', 2, '--project', project);
    const ranked = await weftResult('als', train, '--implicit', '--top', 1, '--project', project);
    const counted = await weftResult('cliques', graph, '--max-size', 3, '--project', project);
    for (const file of [train, test, graph]) writeFileSync(file, '');
    const saved = readFileSync(project);

    const shown = await weftResult('show', project);
    expect(shown.datasets.map(({ name }) => name)).toEqual(['train', 'test', 'graph']);
    expect(shown.runs).toMatchObject([first, ranked, counted].map((result) => ({ status: 'done', result })));
    expect([ranked, counted]).toMatchObject([{ ndcg: null }, { counts: { 3: '1' } }]);

    const again = ['als', project, '--dataset', 'train', '--test-dataset', 'test', '--factors', 2];
    expect(await weftResult(...again)).toEqual(first);
    await weftResult(...again, '--start-from', 'ALS 1', '--project', at('other.weft'));
    expect((await weftResult('show', at('other.weft'))).runs.map(({ name }) => name)).toEqual([
      'ALS 1',
      'ALS 2',
    ]);
    expect(readFileSync(project).equals(saved)).toBe(true);
  });

  it('keeps every run of commands that make it at the same time', async () => {
    await Promise.all(
      [3, 4, 5].map((size) => weftResult('cliques', graph, '--size', size, '--project', project)),
    );
    const { runs } = await weftResult('show', project);
    expect(runs.map(({ parameters }) => parameters.size).sort()).toEqual([3, 4, 5]);
  });

  it.skipIf(onWindows)('tells the command that repeats a run, safe to paste', async () => {
    const name = `it's $(touch ${at('ran')}) "x"`;
    const first = await weftResult(
      'als',
      train,
      '--name',
      name,
      '--no-biases',
      '--lambda',
      0.5,
      '--solver',
      'exact',
      '--project',
      project,
    );
    const [, command] = /Command +weft (.*)/.exec((await weft('show', project, '--run', 'ALS 1')).stdout);
    const output = execFileSync(
      'sh',
      ['-c', `${shellQuote(oldestNode)} ${shellQuote(commandFile)} ${command} --json`],
      { stdio: 'pipe' },
    );
    expect([JSON.parse(output).result, existsSync(at('ran'))]).toEqual([first, false]);
  });

  it('exports by the ending of the file, and loads DuckDB only for Parquet', async () => {
    await weftResult('cliques', graph, '--size', 3, '--project', project);
    const spy = write(
      'spy.cjs',
      `const { dlopen } = process; process.dlopen = (...given) => (require('fs').writeSync(2, given[1]), dlopen(...given));`,
    );
    const exported = async (name, ...words) => {
      const env = { ...process.env, NODE_OPTIONS: `--require ${JSON.stringify(spy)}` };
      const { status, stderr } = await startWeft(['export', project, '--out', at(name), ...words], { env })
        .ended;
      expect([status, stderr.includes('duckdb')]).toEqual([0, name.endsWith('.parquet')]);
      return readFileSync(at(name), 'latin1');
    };
    expect(await exported('a.csv')).toBe('size,count\n3,1\n');
    expect(await exported('a.csv', '--what', 'vertices')).toBe('id\n1\n2\n3\n');
    expect(await exported('a.parquet')).toMatch(/^PAR1/);
    expect(await exported('a.graphml')).toContain('<edge source="2" target="2"/>');
    expect(await exported('a.png')).toMatch(/^\x89PNG/);
    expect(await exported('a.html')).toContain('Cliques by size');
    expect((await weftResult('export', project)).offers).toContainEqual(
      expect.objectContaining({ name: 'report' }),
    );
  });
});

it('refuses bad input with status 2, its cause and no stack, and leaves the project alone', async () => {
  await weftResult('als', train, '--test', test, '--project', project);
  const before = readFileSync(project);
  const als = (...words) => ['als', train, '--project', project, ...words];
  const refusals = [
    [[], 'Usage'],
    [['nonsense'], "unknown command 'nonsense'"],
    [['als'], 'missing required argument'],
    [['als', at('missing.csv'), '--project', project], 'missing.csv does not exist'],
    [['als', write('empty.csv', ''), '--project', project], 'empty'],
    [als('--what'), "unknown option '--what'"],
    [als('--factors', '0x10'), '--factors: Factors must be a number'],
    [als('--lambda', '-1'), 'must be at least 0'],
    [als('--solver', 'exact', '--cg-steps', 2), '--cg-steps applies only with --solver cg'],
    [als('--test', test, '--test-fraction', 0.1), 'only without --test'],
    [als('--user', 'nobody'), 'nobody'],
    [als('--threads', 0), '--threads needs a whole number'],
    [als('--no-biases', '--spark-submit', at('none')), 'spark backend is not available'],
    [als('--memory-limit', '2 gigs'), '--memory-limit needs a size'],
    [als('--memory-limit', '1kB'), 'and the memory limit is 1 kB'],
    [als('--devices', '0,1', '--backend', 'webgpu'), 'several --devices'],
    [als('--dataset', 'train'), 'is a data file'],
    [['als', train, '--project', train], 'ends in .weft'],
    [['als', train, '--project', at('no', 'a.weft')], 'its folder does not exist'],
    [['als', project], 'Choose one with --dataset: "train", "test"'],
    [['als', project, '--dataset', 'train', '--user', 1], 'is a project'],
    [['cliques', project], 'holds no graph dataset'],
    [['cliques', graph, '--label', 'colour'], 'no attribute "colour"'],
    [['inspect', write('dates.csv', 'user,item,date\na,x,01/02/2024\n')], '--date-order dmy'],
    [['show', train], 'not a Weft project'],
    [['als', train, '--project', write('cut.weft', before.subarray(0, -30))], 'is damaged'],
    [['resume', project], 'no interrupted run'],
    [
      ['export', project, '--what', 'recommendations', '--out', at('a.csv'), '--backend', 'spark'],
      'needs another backend',
    ],
    [['export', project, '--out', at('a.xls')], 'must be one of .xlsx, .csv'],
    [['export', project, '--out', at('a.graphml')], 'nothing to export as .graphml'],
    [['export', project, '--out', at('a.csv'), '--what', 'rows'], 'Choose with --dataset'],
  ];
  for (const [words, cause] of refusals) {
    const { status, stdout, stderr } = await weft(...words);
    expect
      .soft({ words, status, stdout, stderr })
      .toEqual({ words, status: 2, stdout: '', stderr: expect.stringContaining(cause) });
    expect.soft(stderr).not.toMatch(/^\s+at .*:\d+/m);
  }
  expect(readFileSync(project).equals(before)).toBe(true);
});

it('never writes over a file that it reads, under any name', async () => {
  const text = 'id,name\n1,one\n';
  const kept = write('kept.csv', text);
  symlinkSync(at(), at('link'), 'junction');
  const commands = [
    [['ratings-graph', kept], 'the data'],
    [['pagerank', graph, '--nodes', kept], 'given to --nodes'],
    [['ratings-graph', train, '--side-table', test, '--side-table', kept], 'given to --side-table'],
    [['recommend', project, '--pairs', kept], 'given to --pairs'],
  ];
  for (const [words, role] of commands) {
    const { status, stderr } = await weft(...words, '--out', at('link', 'kept.csv'));
    expect([status, stderr]).toEqual([
      2,
      expect.stringContaining(`would replace ${kept}, which is ${role}.`),
    ]);
  }
  expect(readFileSync(kept, 'utf8')).toBe(text);
  await weftResult('pagerank', graph, '--out', kept);
  expect(readFileSync(kept, 'utf8')).toContain('PageRank');
});

describe.skipIf(onWindows)('a command that is stopped', () => {
  it('by a full disk ends with status 1, and still prints its answer', () => {
    const words = ['cliques', graph, '--size', '3', '--project', project, '--json'];
    const { status, stdout, stderr } = spawnSync(
      'bash',
      ['-c', 'ulimit -f 2; exec "$@"', 'bash', oldestNode, commandFile, ...words],
      { encoding: 'utf8', env: { ...process.env, TMPDIR: at() } },
    );
    expect([status, JSON.parse(stdout).result.counts, existsSync(project)]).toEqual([1, { 3: '1' }, false]);
    expect(stderr).toContain('larger than this disk allows');
  });

  it('by a full disk under its standard output says so', () => {
    const script = 'ulimit -f 100; head -c 102400 /dev/zero > "$0"; exec "$@" >> "$0"';
    const words = [at('full.txt'), oldestNode, commandFile, 'cliques', graph];
    const { status, stderr } = spawnSync('bash', ['-c', script, ...words], { encoding: 'utf8' });
    expect([status, stderr]).toEqual([1, expect.stringContaining('Could not print the answer: the file')]);
  });

  it('by the closing of its terminal leaves no part of a file', async () => {
    const star = write('star.txt', Array.from({ length: 3000 }, (_, leaf) => `hub ${leaf}\n`).join(''));
    mkdirSync(at('out'));
    const { child, ended } = startWeft([
      'matches',
      star,
      '--pattern',
      'star-4',
      '--out',
      at('out', 'all.csv'),
    ]);
    onTestFinished(() => child.kill('SIGKILL'));
    await vi.waitUntil(() => readdirSync(at('out')).length > 0, { timeout: 100_000 });
    child.kill('SIGHUP');
    expect([(await ended).status, readdirSync(at('out'))]).toEqual([130, []]);
  });

  it.each([
    ['SIGINT', 130],
    ['SIGKILL', null],
  ])('by %s can be resumed, and leaves no working files', async (signal, status) => {
    mkdirSync(at('tmp'));
    const options = { env: { ...process.env, TMPDIR: at('tmp') } };
    const working = () => readdirSync(at('tmp'), { recursive: true });
    const checkpoint = () => {
      try {
        return JSON.parse(
          readFileSync(
            at(
              'tmp',
              working().find((name) => name.endsWith('latest.json')),
            ),
          ),
        );
      } catch {
        return undefined;
      }
    };
    const stopOnce = async (words, isDue, how) => {
      const { child, ended } = startWeft(words, options);
      onTestFinished(() => child.kill('SIGKILL'));
      await vi.waitUntil(isDue, { timeout: 100_000 });
      child.kill(how);
      return ended;
    };
    const data = write('many.csv', manyRatings());
    const slowly = ['--factors', 64, '--iterations', 10_000, '--threads', 1, '--backend', 'cpu'];
    expect(await stopOnce(['als', data, ...slowly, '--project', project], checkpoint, signal)).toMatchObject({
      status,
      stdout: '',
    });

    const resume = ['resume', project, '--memory-limit', '1GB'];
    const resumed = await stopOnce(resume, () => checkpoint()?.generation > 1, 'SIGINT');
    expect([resumed.status, working().length]).toEqual([130, 1]);
    expect((await weftResult('show', project)).runs).toMatchObject([{ status: 'interrupted' }]);
    const saved = readFileSync(project, 'latin1');
    expect(saved).toContain('latest.json');
    // A flag changes only what it names.
    const requested = JSON.parse([...saved.matchAll(/"requested":(\{.*?\})/g)].at(-1)[1]);
    expect(requested).toEqual({ backend: 'cpu', threads: 1, memoryLimit: 1e9 });
  });
});

describeWithData('on real data, the command', () => {
  it('reaches the reference error and counts', async () => {
    const [training, testing] = ['train', 'test'].map((part) =>
      dataFile(`ratings/ml-latest-small/split/${part}.tsv`),
    );
    const { testRmse, history } = await weftResult(
      'als',
      training,
      '--test',
      testing,
      '--factors',
      32,
      '--lambda',
      0.1,
      '--iterations',
      15,
    );
    expect([Math.abs(testRmse - 0.844) <= 0.003, history.length]).toEqual([true, 15]);
    const { counts } = await weftResult(
      'cliques',
      dataFile('graphs/facebook/facebook_combined.txt'),
      '--max-size',
      4,
    );
    expect(counts).toEqual({ 3: '1612010', 4: '30004668' });
  });
});
