import assert from 'node:assert/strict';
import { afterAll, describe, it } from 'vitest';
import { match } from '../../electron/analyses/mining/match/spec.ts';
import { CancelFlag } from '../../electron/common/cancel-flag.ts';
import { describeWithData, readGraph } from '../support/real-data.ts';
import { range } from '../support/references/counting.ts';
import { Sandbox } from '../support/sandbox.ts';
import { seeded } from '../support/seeded.ts';

const PRISM = 'a-b-c-a, d-e-f-d, a-d, b-e, c-f';
const sandbox = new Sandbox();
afterAll(() => sandbox.close());
const resultOf = async (dataset, parameters) => (await sandbox.run(dataset, 'match', parameters)).result;

describe('estimates of a pattern count', () => {
  const random = seeded(5);
  const skewed = () => Math.floor(150 * random() ** 2.5);
  const graph = sandbox.addGraph(
    range(900).map(() => [skewed(), skewed()]),
    { vertices: range(150), labels: range(150).map((vertex) => (vertex % 3 ? 'X' : 'Y')) },
  );

  it('have intervals of which about 95% hold the count, and no bias', async () => {
    const queries = [
      { pattern: 'cycle-6' },
      { pattern: PRISM },
      { pattern: 'path-6', induced: true },
      { pattern: 'a:X->b->c:Y, c-d-e, a!-e' },
      { pattern: 'house', anchor: '7' },
    ];
    const errors = [];
    for (const query of queries) {
      const exact = Number((await resultOf(graph, query)).subgraphs);
      for (const seed of range(50)) {
        const { estimate, low, high, subgraphs } = await resultOf(graph, {
          ...query,
          approximate: 0.05,
          seed,
        });
        assert.equal(subgraphs, undefined);
        assert.ok(high - estimate <= 0.05 * estimate);
        errors.push((2 * (estimate - exact)) / (high - low));
      }
    }
    const held = errors.filter((error) => Math.abs(error) <= 1).length / errors.length;
    assert.ok(held > 0.91 && held < 0.985, `${held} held`);
    const mean = errors.reduce((sum, error) => sum + error) / errors.length;
    assert.ok(Math.abs(mean) < 0.1, `off by ${mean} of a half-width`);
  });

  it('repeat with a seed, on any number of threads', async () => {
    const query = { pattern: 'cycle-7', approximate: 0.02, seed: 3 };
    const on = async (threads) => {
      sandbox.choice = { backend: 'cpu', threads };
      return resultOf(graph, query);
    };
    assert.deepEqual(await on(1), await on(3));
  });

  it('give way to the count when that is found first', async () => {
    const line = sandbox.addGraph(range(9).map((vertex) => [vertex, vertex + 1]));
    for (const pattern of ['triangle', 'cycle-6']) {
      const { subgraphs, estimate, low, high } = await resultOf(line, { pattern, approximate: 0.05 });
      assert.deepEqual([subgraphs, estimate, low, high], ['0', 0, 0, 0]);
    }
  });

  it('are refused with counts for each vertex', () =>
    assert.rejects(
      resultOf(graph, { pattern: 'house', approximate: 0.05, participation: true }),
      /exact count/,
    ));
});

describeWithData('counts that no search could finish', () => {
  const facebook = () => sandbox.addGraph(...readGraph('graphs/facebook/facebook_combined.txt'));

  it('agree with a trace formula, with SCOPE and with common neighbours', async () => {
    assert.equal((await resultOf(facebook(), { pattern: 'cycle-6' })).subgraphs, '1875628242017');
    const enron = sandbox.addGraph(...readGraph('graphs/email-enron/Email-Enron.txt'));
    for (const [pattern, subgraphs] of [
      ['a-d, a-e, a-f, b-d, b-f, c-e, c-f, d-e, d-f', '242124478029'],
      ['a-c-b, a-d-b, a-e-b, a-f-b', '30996186263'],
    ])
      assert.equal((await resultOf(enron, { pattern })).subgraphs, subgraphs);
  });

  it('narrow an estimate as they go, which a stopped run keeps', async () => {
    const cancel = new CancelFlag();
    const history = [];
    const record = (point) => history.push(point) === 3 && cancel.cancel();
    const parameters = { pattern: 'a-b-c-d-e-f-g-a, a-c-e-g-b-d-f-a' };
    await assert.rejects(sandbox.run(facebook(), 'match', parameters, { cancel, record }), {
      code: 'cancelled',
    });
    const widths = history.map(({ estimate, high }) => high / estimate);
    assert.ok(widths[0] > widths[1] && widths[1] > widths[2]);
    assert.match(
      match.keptIfStopped({ result: null, history }).value,
      /^about [\d.]+ trillion ± [\d.]+% subgraphs$/,
    );
  });
});
