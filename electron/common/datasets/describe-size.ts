import type { DatasetRecord } from '../dataset.ts';
import { formatCount } from '../format.ts';

export function describeSize({ kind, summary, location }: DatasetRecord): string {
  if (location) return `at ${location.url}`;
  const sizes =
    kind === 'ratings'
      ? { ratings: summary.ratings, users: summary.users, items: summary.items }
      : { vertices: summary.vertices, edges: summary.edges };
  return Object.entries(sizes)
    .map(([what, count]) => `${formatCount(count)} ${what}`)
    .join(', ');
}
