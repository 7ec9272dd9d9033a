import type { DatasetRecord } from '../dataset.ts';
import { formatQuantity } from '../format.ts';
import { nounsOf } from './words.ts';

/** A log is counted by its rows, since a repeat is an event too. */
export function sizesOf(dataset: DatasetRecord): string[] {
  const { kind, summary, rows } = dataset;
  if (kind === 'graph')
    return [formatQuantity(summary.vertices, 'vertex', 'vertices'), formatQuantity(summary.edges, 'edge')];
  const { isLog, row, user, item } = nounsOf(dataset);
  return [
    formatQuantity(isLog ? rows : summary.ratings, row),
    formatQuantity(summary.users, user),
    formatQuantity(summary.items, item),
  ];
}

export function describeSize(dataset: DatasetRecord): string {
  return dataset.location ? `at ${dataset.location.url}` : sizesOf(dataset).join(', ');
}
