import { expect, it } from 'vitest';
import { parseFlags } from '../../electron/cli/flag-values.ts';
import { parseParameters } from '../../electron/common/parameters/descriptor.ts';
import { pagerank } from '../../electron/analyses/graph/pagerank/spec.ts';
import { formatBytes } from '../../electron/common/format.ts';
import { explorationSchema } from '../../electron/common/graphs/exploration.ts';
import { similarityOptionsSchema } from '../../electron/analyses/recommenders/questions/similarity-graph.ts';
import { parseOptions } from '../../electron/library/checks.ts';

it('refuses flags, options and parameters in the same plain words', () => {
  expect(() => parseFlags(explorationSchema, { from: ['a'], fanOut: 0, hops: 'x' })).toThrow(
    '--hops must be a number. --fan-out must be at least 1.',
  );
  expect(() => parseOptions(similarityOptionsSchema, { neighbours: 101, mutual: 1 })).toThrow(
    'neighbours must be at most 100. mutual must be true or false.',
  );
  expect(() => parseParameters(pagerank, { from: 'a' })).toThrow('Personalise from must be a list.');
  expect(() => parseParameters(pagerank, { from: [1] })).toThrow(
    'Personalise from has a value that is not text.',
  );
});

it('rounds a size before it chooses the unit', () => {
  expect([0, 1, 999, 999_600, 1_234_567].map(formatBytes)).toEqual([
    '0 bytes',
    '1 byte',
    '999 bytes',
    '1 MB',
    '1.23 MB',
  ]);
});
