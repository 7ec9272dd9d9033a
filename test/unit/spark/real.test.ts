// The real Spark, in local mode. Its start is most of the cost, so one application runs every job: the first is
// submitted by the command, and the exported ones ride along.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { CancelFlag } from '../../../electron/common/cancel-flag.ts';
import { shellQuote } from '../../../electron/common/command-line.ts';
import { printPattern } from '../../../electron/analyses/mining/pattern/print.ts';
import { writeTable } from '../../../electron/engine/export/write-table.ts';
import { ProjectReader } from '../../../electron/engine/project/project-reader.ts';
import { newRun } from '../../../electron/engine/runs/new-run.ts';
import { writeLocationDataset } from '../../../electron/engine/runs/spark/location-dataset.ts';
import { findProgram } from '../../../electron/engine/runs/spark/program.ts';
import { exportJob, importResult } from '../../../electron/engine/runs/spark/run-on-spark.ts';
import { startWeft } from '../../support/cli.ts';
import { addLabelledGraph, dice, plant, randomGraph, randomPattern } from '../../support/pattern-cases.ts';
import {
  dataFile,
  describeWithData,
  readGraph,
  readJson,
  readNumberedRows,
} from '../../support/real-data.ts';
import { choose, range, starGraph } from '../../support/references/counting.ts';
import { embeddingsOf } from '../../support/references/pattern.ts';
import { Sandbox } from '../../support/sandbox.ts';
import { seeded } from '../../support/seeded.ts';
import { writeScript } from '../../support/spark.ts';

const RANDOM_PATTERNS = Math.ceil(3 * Number(process.env.WEFT_TEST_EFFORT ?? 1));
const LONGEST_MS = 30 * 60_000;
const SETTINGS = [
  'spark.ui.enabled=false',
  'spark.driver.bindAddress=127.0.0.1',
  // All of these shorten a run on data this small.
  'spark.sql.shuffle.partitions=2',
  'spark.sql.adaptive.enabled=false',
  'spark.sql.autoBroadcastJoinThreshold=-1',
  'spark.sql.codegen.wholeStage=false',
  'spark.driver.extraJavaOptions=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xms1g',
];

const spark = findProgram({ conf: [] });
const TITLE = 'the real Spark';

function describeWithSpark(body) {
  if (spark.file) return describeWithData(TITLE, body);
  describe.skip(`${TITLE} (${spark.problem}: set WEFT_SPARK_SUBMIT)`, body);
}

/** Two tastes. Every user chooses 6 items of theirs and every item is chosen 9 times, so λ translates exactly. */
const evenChoices = range(24).flatMap((user) =>
  range(6).map((at) => [`u${user}`, `i${(user % 2) * 8 + (((user >> 1) * 6 + at) % 8)}`, (user + at) % 4]),
);

describeWithSpark(() => {
  const jobs = {};
  const patternCases = [];
  let folder, sandbox, context, submitted, smallGraph, testRows;
  const at = (name) => path.join(folder, name);

  async function prepare(name, dataset, analysis, parameters) {
    const run = newRun(sandbox.project.contents, {
      datasetId: dataset.id,
      analysis,
      parameters,
      choice: { backend: 'spark' },
    });
    jobs[name] = { project: sandbox.project.snapshot(), run, folder: at(name) };
    await exportJob(jobs[name], context);
  }

  async function addLocation(kind, file, format, more) {
    const location = { url: `file://${file}`, format, ...more };
    return sandbox.project.addDataset(await writeLocationDataset(sandbox.project.folder, { kind, location }));
  }

  async function outcomeOf(name) {
    const job = jobs[name];
    const outcome = await importResult({ ...job, file: path.join(job.folder, 'result.zip') }, context).catch(
      (error) => {
        throw new Error(`${error.message}\n${submitted.stderr}`);
      },
    );
    const run = { ...job.run, ...outcome, status: 'done' };
    const reader = new ProjectReader({ ...job.project, runs: [run] });
    const factorsOf = (side) => {
      const table = reader.run(run.id).arrays.open(`${side}-factors`, 'float32');
      const width = run.parameters.factors;
      return new Map(
        reader
          .datasetOf(run.id)
          .ids(`${side}s`)
          .slice()
          .map((id, code) => [id, table.read(code * width, width)]),
      );
    };
    const model = run.parameters.factors && { users: factorsOf('user'), items: factorsOf('item') };
    reader.close();
    return { ...outcome, ...model };
  }

  async function prepareCounts() {
    const grqc = sandbox.addGraph(...readGraph('graphs/ca-grqc/CA-GrQc.txt'));
    await prepare('motifs', grqc, 'motifs', { size: 4 });
    await prepare(
      'cliques',
      await addLocation('graph', dataFile('graphs/ca-grqc/CA-GrQc.txt'), 'csv'),
      'cliques',
      { maxSize: 4 },
    );
    await prepare('stars', sandbox.addGraph(starGraph(3000)), 'match', { pattern: 'star-8' });
    for (const die of fc.sample(dice, { seed: 5, numRuns: RANDOM_PATTERNS })) {
      const [graph, pattern, induced] = [
        randomGraph(die, 9, 0.6),
        randomPattern(die, 3 + die.below(3)),
        die.chance(0.3),
      ];
      plant(graph, pattern);
      const query = { pattern: printPattern(pattern), induced, anchor: die.chance(0.25) ? '0' : undefined };
      const embeddings = embeddingsOf(graph, pattern, induced).filter(
        (map) => !query.anchor || map.includes(0),
      );
      await prepare(`pattern ${patternCases.length}`, addLabelledGraph(sandbox, graph), 'match', query);
      patternCases.push([query, String(embeddings.length)]);
      smallGraph ??= graph;
    }
    const columns = ['to `it`', "from'); --"].map((name) => ({ name, type: 'integer' }));
    const batches = [smallGraph.arcs.map(([from, to]) => [to, from])];
    await writeTable(at('arcs.parquet'), { columns, batches }, context.monitor);
    const arcs = await addLocation('graph', at('arcs.parquet'), 'parquet', { from: columns[1].name, to: 1 });
    await prepare('arcs', arcs, 'match', { pattern: 'a->b, a->c, b-d, c!-d' });
    await prepare(
      'no column',
      await addLocation('graph', at('arcs.parquet'), 'parquet', { from: 'who' }),
      'cliques',
      { size: 3 },
    );
  }

  async function prepareModels() {
    const implicit = { factors: 2, lambda: 2, alpha: 3, iterations: 8, testFraction: 0 };
    await prepare('implicit', sandbox.addRatings(evenChoices), 'implicit-als', implicit);

    const random = seeded(3);
    const rows = evenChoices.map(([user, item]) => [
      user.replace('u1', 'NA'),
      item,
      1 + Math.floor(random() * 5),
    ]);
    testRows = [...rows.filter((_, row) => row % 7 === 0), ['007', 'i0', 2]];
    const train = [
      ...rows.filter((_, row) => row % 7 > 0),
      ['u0', 'i1', 0.5],
      ['"a;b"', 'i1', 3],
      ['u2', 'i3', 'NaN'],
    ];
    const add = (name, some) => {
      writeFileSync(
        at(name),
        `rating;userId;movieId\r\n${some.map(([user, item, value]) => `${value}; ${user};${item} \r\n`).join('')}`,
      );
      return addLocation('ratings', at(name), 'csv');
    };
    const [location, testDataset] = [await add('train.csv', train), (await add('test.csv', testRows)).id];
    await prepare('explicit location', location, 'als', {
      factors: 2,
      iterations: 2,
      biases: false,
      testDataset,
    });
    await prepare('implicit location', location, 'implicit-als', {
      ...implicit,
      iterations: 2,
      top: 3,
      testDataset,
    });
  }

  /** The rows of train.csv that count: the last of each pair, where its value is a number. */
  function trainRows() {
    const lines = readFileSync(at('train.csv'), 'utf8').trim().split('\r\n').slice(1);
    const rows = lines
      .map((line) => /^(.*?); "?(.*?)"?;(\w+) ?$/.exec(line))
      .filter((cells) => cells[1] !== 'NaN');
    return [
      ...new Map(
        rows.map(([, value, user, item]) => [`${user} ${item}`, [user, item, Number(value)]]),
      ).values(),
    ];
  }

  /** What a local run makes of the same rows. */
  async function locally(analysis, parameters) {
    const testDataset = sandbox.addRatings(testRows).id;
    return (await sandbox.run(sandbox.addRatings(trainRows()), analysis, { ...parameters, testDataset }))
      .result;
  }

  beforeAll(async () => {
    folder = mkdtempSync(path.join(tmpdir(), 'weft-test-'));
    sandbox = new Sandbox();
    context = { workspace: sandbox.workspace, monitor: { cancel: new CancelFlag(), report() {} } };
    await prepareCounts();
    await prepareModels();

    const riders = Object.values(jobs).map((job) => shellQuote(job.folder));
    // One of the exported jobs is meant to fail, which the command must not take for its own.
    const script = `PATH=${shellQuote(path.dirname(spark.file))}:$PATH ${shellQuote(spark.file)} "$@" . ${riders.join(' ')} 2>&1 | tee ${shellQuote(at('log'))} | grep -v '"failure"'`;
    const [train, test] = ['train', 'test'].map((part) =>
      dataFile(`ratings/ml-latest-small/split/${part}.tsv`),
    );
    const words = [
      'als',
      train,
      '--test',
      test,
      '--no-biases',
      '--json',
      '--backend',
      'spark',
      '--spark-master',
      'local[2]',
    ];
    words.push(
      '--spark-submit',
      writeScript(at('submit'), script),
      ...SETTINGS.flatMap((one) => ['--spark-conf', one]),
    );
    submitted = await startWeft(words, { env: { ...process.env, SPARK_LOCAL_IP: '127.0.0.1' } }).ended;
    submitted.stderr += readFileSync(at('log'), 'utf8').replace(
      /^(.* INFO .*|\s+at .*|@weft {"stage.*|)\n/gm,
      '',
    );
  }, LONGEST_MS);

  afterAll(() => {
    sandbox.close();
    rmSync(folder, { recursive: true, force: true });
  });

  const dot = (x, y) => x.reduce((sum, value, k) => sum + value * y[k], 0);
  const expected = () => readJson('graphs/expected.json').graphs['ca-grqc'];

  it('scores ml-latest-small within 0.015 of the local run without biases', async () => {
    expect(submitted.status, submitted.stderr).toBe(0);
    const { result, backend } = JSON.parse(submitted.stdout);
    const [train, test] = ['train', 'test'].map((part) =>
      sandbox.addRatings(readNumberedRows(`ratings/ml-latest-small/split/${part}.tsv`)),
    );
    const local = (await sandbox.run(train, 'als', { biases: false, testDataset: test.id })).result;
    expect([backend, result.coldRows]).toEqual(['spark', local.coldRows]);
    expect(Math.abs(result.testRmse - local.testRmse)).toBeLessThan(0.015);
  });

  it('reports rising progress while MLlib trains', () => {
    const log = readFileSync(at('log'), 'utf8').split('Bringing back')[0];
    const fractions = [...log.matchAll(/"Training with MLlib", "fraction": ([\d.]+)/g)].map((found) =>
      Number(found[1]),
    );
    expect(fractions.length).toBeGreaterThan(1);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  });

  it('counts the motifs of ca-grqc, and its cliques from a location', async () => {
    const { motifs } = (await outcomeOf('motifs')).result;
    const local = await sandbox.run({ id: jobs.motifs.run.datasetId }, 'motifs', { size: 4 });
    expect(motifs).toEqual(local.result.motifs);
    expect(motifs.map(({ count }) => count).sort()).toEqual(Object.values(expected().induced_4).sort());
    const { result, backend } = await outcomeOf('cliques');
    expect(result.counts).toEqual({ 3: expected().cliques[3], 4: expected().cliques[4] });
    // One of its lines has a space for the tab.
    expect(backend.notes[0]).not.toContain('Skipped');
  });

  it('counts past 2^64', async () => {
    expect((await outcomeOf('stars')).result.subgraphs).toBe(String(choose(3000, 7)));
  });

  it('agrees with brute force on labels, direction and absent edges', async () => {
    for (const [position, [query, embeddings]] of patternCases.entries())
      expect((await outcomeOf(`pattern ${position}`)).result.embeddings, JSON.stringify(query)).toBe(
        embeddings,
      );
  });

  it('reads Parquet columns whose names look like SQL, and names one that is missing', async () => {
    const local = await sandbox.run(addLabelledGraph(sandbox, smallGraph), 'match', jobs.arcs.run.parameters);
    expect(local.result.subgraphs).not.toBe('0');
    expect((await outcomeOf('arcs')).result).toEqual(local.result);
    expect(submitted.stderr).toMatch(
      /has no column \\"who\\". Its columns are to `it`, from'\); --.", "refused": true/,
    );
  });

  it("minimises Weft's implicit loss where λ translates exactly", async () => {
    const { run } = jobs.implicit;
    const local = await sandbox.run({ id: run.datasetId }, run.analysis, {
      ...run.parameters,
      iterations: 50,
    });
    expect((await outcomeOf('implicit')).result.loss / local.result.loss).toBeCloseTo(1, 2);
  });

  it("merges, trims, skips and scores a location's ratings as a local run does", async () => {
    const { result, users, items, backend } = await outcomeOf('explicit location');
    const { baselines, mean, trainRows: trained, coldRows } = await locally('als', { biases: false });
    expect(backend.notes[0]).toMatch(
      /semicolons, with a header: users from column 2 \("userId"\).* Skipped .*: 1\.$/,
    );
    expect([result.trainRows, result.coldRows, users.has('NA'), users.has('a;b')]).toEqual([
      trained,
      coldRows,
      true,
      true,
    ]);
    const errorOf = ([user, item, value]) =>
      value - (users.has(user) ? dot(users.get(user), items.get(item)) : mean);
    const rmseOf = (rows) => Math.hypot(...rows.map(errorOf)) / Math.sqrt(rows.length);
    expect(result.trainRmse).toBeCloseTo(rmseOf(trainRows()), 5);
    expect(result.testRmse).toBeCloseTo(rmseOf(testRows), 5);
    for (const name of ['mean', 'biases'])
      expect(result.baselines[name].rmse).toBeCloseTo(baselines[name].rmse, 4);
  });

  it("ranks a location's users by the model that comes back", async () => {
    const { result, users, items } = await outcomeOf('implicit location');
    const seen = new Set(trainRows().map(([user, item]) => `${user} ${item}`));
    const ndcgs = testRows
      .filter(([user]) => users.has(user))
      .map(([user, relevant]) => {
        const unseen = [...items.keys()].filter((item) => !seen.has(`${user} ${item}`));
        const rank = unseen
          .sort((a, b) => dot(users.get(user), items.get(b)) - dot(users.get(user), items.get(a)))
          .indexOf(relevant);
        return rank >= 0 && rank < 3 ? 1 / Math.log2(rank + 2) : 0;
      });
    expect([result.testUsers, result.coldRows]).toEqual([ndcgs.length, 1]);
    expect(result.ndcg).toBeGreaterThan(0);
    expect(result.ndcg).toBeCloseTo(ndcgs.reduce((sum, one) => sum + one) / ndcgs.length, 6);
  });
});
