import type { DatasetRecord } from '../dataset.ts';
import { formatQuantity } from '../format.ts';

export function describeSize({ kind, summary, location }: DatasetRecord): string {
  if (location) return `at ${location.url}`;
  const sizes =
    kind === 'ratings'
      ? [
          formatQuantity(summary.ratings, 'rating'),
          formatQuantity(summary.users, 'user'),
          formatQuantity(summary.items, 'item'),
        ]
      : [formatQuantity(summary.vertices, 'vertex', 'vertices'), formatQuantity(summary.edges, 'edge')];
  return sizes.join(', ');
}
