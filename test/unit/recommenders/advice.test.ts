import { expect, it } from 'vitest';
import { stoppedTooSoon } from '../../../electron/analyses/recommenders/evaluate/warnings.ts';
import { taskOf } from '../../../electron/analyses/recommenders/recommenders.ts';

it.each([
  ['one step', 'star-gcn', { testRmse: [0.9] }, true],
  ['a falling error', 'als', { testRmse: [1, 0.95, 0.9] }, true],
  ['a flat error', 'als', { testRmse: [1, 0.9, 0.8999] }, false],
  ['an error that has turned', 'als', { testRmse: [0.9, 1, 0.95] }, false],
  ['a rising score', 'lightgcn', { ndcg: [0.1, 0.2] }, true],
  ['a falling score', 'implicit-als', { ndcg: [0.2, 0.1] }, false],
  ['validation ahead of test', 'als', { testRmse: [1, 0.9], validationRmse: [0.9, 1] }, false],
  ['no held-out rows', 'als', { testRmse: [null, null] }, false],
])('tells whether training stopped too soon, from %s', (_, analysis, curves, expected) => {
  const history = Object.values(curves)[0].map((_, step) =>
    Object.fromEntries(Object.entries(curves).map(([key, values]) => [key, values[step]])),
  );
  expect(stoppedTooSoon({ analysis, history }, taskOf({ analysis }))).toBe(expected);
});
