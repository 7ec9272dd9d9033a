// What the two graph recommenders have in common, beyond their training loop.
import type { RatingsSplit, SplitChoice } from '../als/views.ts';
import type { Session } from '../analysis.ts';
import type { WeightShape } from './autograd/weights.ts';
import type { MessageGraph } from './graph/message-graph.ts';

/** A node with nothing to train on keeps an embedding of zeros, as a new one has. */
export function embeddingShape({ degrees }: MessageGraph, width: number, spread: number): WeightShape {
  return { rows: degrees.length, width, spread, isBlank: (node) => degrees[node] === 0 };
}

export function rowCounts(
  { views, dataset }: Session,
  choice: SplitChoice,
  split: RatingsSplit,
): Record<'leakedRows' | 'trainRows' | 'validationRows' | 'testRows', number> {
  return {
    leakedRows: views.leakedRows(dataset, choice, split, []),
    trainRows: split.train.entries,
    validationRows: split.validation?.entries ?? 0,
    testRows: split.test?.entries ?? 0,
  };
}
