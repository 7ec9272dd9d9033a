import assert from 'node:assert/strict';
import { afterAll, beforeAll, it } from 'vitest';
import { pageOfMatches } from '../../electron/analyses/mining/matching/list.ts';
import { matchJob } from '../../electron/analyses/mining/matching/job.ts';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { describeWithData, readGraph, readJson } from '../support/real-data.ts';
import { Sandbox } from '../support/sandbox.ts';
import { describeOnNative, leastLimit, runWith } from '../support/scale-cases.ts';
import { seeded } from '../support/seeded.ts';

/** Skewed, with a dense core, and larger than the least that mining needs. */
function labelledGraph() {
  const random = seeded(3);
  const vertices = Array.from({ length: 5000 }, (_, vertex) => vertex);
  const end = () => Math.floor(vertices.length * random() ** 2);
  const edges = Array.from({ length: 50_000 }, () => [end(), end()]);
  return [edges, { vertices, labels: vertices.map((vertex) => 'ABC'[vertex % 3]) }];
}

const questions = {
  triangles: ['cliques', { size: 3 }],
  '4-cliques': ['cliques', { size: 4 }],
  'all cliques': ['cliques', {}],
  'the 4-motif census': ['motifs', { size: 4 }],
  'the 5-motif census': ['motifs', { size: 5 }],
  'a labelled 4-cycle': ['match', { pattern: 'a:A-b, b-c:B, c-d:C, d-a' }],
  'a pattern, for each vertex': ['match', { pattern: 'a:A-b, b-c, c-a, c-d:B', participation: true }],
  'frequent patterns': ['frequent', { support: 1400, maxEdges: 2 }],
};

describeOnNative('mining past one device', (backend) => {
  const sandbox = new Sandbox({ backend });
  let graph;
  beforeAll(() => void (graph = sandbox.addGraph(...labelledGraph())));
  afterAll(() => sandbox.close());

  const answerOf = ({ id, result, parameters }) => ({
    ...result,
    each:
      parameters.participation &&
      sandbox.read((reader) => reader.run(id).arrays.open('participation', 'uint64').read()),
  });

  for (const [name, question] of Object.entries(questions)) {
    it(`finds ${name} in the least memory, and on several devices`, async () => {
      const run = (more) => runWith(sandbox, more, graph, ...question);
      const whole = answerOf(await run({}));
      const memoryLimit = await leastLimit(sandbox, {}, graph, ...question);
      const limited = await run({ memoryLimit });
      assert.equal(limited.backend.estimate.outOfCore, true);
      assert.deepEqual(answerOf(limited), whole);
      assert.deepEqual(answerOf(await run({ devices: [0, 0] })), whole);
      assert.deepEqual(answerOf(await run({ devices: [0, 0, 0], memoryLimit: 2 * memoryLimit })), whole);
    });
  }

  it('spends its room on the lists that are read most', async () => {
    for (const question of [questions['4-cliques'], questions['a labelled 4-cycle']]) {
      const { peakBytes } = (await runWith(sandbox, { memoryLimit: 330_000 }, graph, ...question)).backend;
      assert.ok(peakBytes[0] > 150_000, `${question[0]} used only ${peakBytes[0]} bytes`);
    }
  });

  it('lists the same matches from host memory', async () => {
    const page = () =>
      sandbox.withSession(graph, (session) =>
        pageOfMatches(matchJob(session, { pattern: 'diamond', induced: true }), 50),
      );
    const whole = await page();
    sandbox.choice = { backend, devices: [0, 0], memoryLimit: 300_000 };
    assert.deepEqual(await page().finally(() => (sandbox.choice = { backend })), whole);
  });

  it('stops every device on a cancel, and then counts again', async () => {
    const cancel = new CancelFlag();
    const report = ({ stage }) => stage === 'Counting subgraphs' && cancel.cancel();
    const more = { devices: [0, 0, 0] };
    await assert.rejects(runWith(sandbox, more, graph, 'match', { pattern: 'cycle-8' }, { cancel, report }), {
      code: 'cancelled',
    });
    const again = await runWith(sandbox, more, graph, ...questions['a labelled 4-cycle']);
    assert.deepEqual(
      again.result,
      (await runWith(sandbox, {}, graph, ...questions['a labelled 4-cycle'])).result,
    );
  });

  describeWithData('real graphs', () =>
    it('counts the cliques of facebook in 1.2 MB, on two devices', async () => {
      const { files, cliques } = readJson('graphs/expected.json').graphs.facebook;
      const facebook = sandbox.addGraph(files.flatMap((file) => readGraph(`graphs/${file}`)[0]));
      const run = await runWith(sandbox, { devices: [0, 0], memoryLimit: 1_200_000 }, facebook, 'cliques', {
        maxSize: 5,
      });
      assert.equal(run.backend.estimate.outOfCore, true);
      assert.deepEqual(
        run.result.counts,
        Object.fromEntries([3, 4, 5].map((size) => [size, String(cliques[size])])),
      );
    }),
  );
});
