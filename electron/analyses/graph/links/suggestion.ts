import { z } from 'zod';
import { formatCount } from '../../../common/format.ts';

/** `name` is there when the graph has display names. */
export const namedVertex = z.object({ id: z.string(), name: z.string().optional() });

export const suggestion = namedVertex.extend({
  score: z.number(),
  /** How many neighbours the two share. */
  shared: z.int(),
  /** The most telling of those, which have the fewest neighbours themselves, each with its part of the score. */
  through: z.array(namedVertex.extend({ part: z.number() })),
});
export type Suggestion = z.infer<typeof suggestion>;

/** "Ann, Bo and 12 more". */
export function describeReasons({ shared, through }: Suggestion, most = through.length): string {
  const names = through.slice(0, most).map(({ id, name }) => name ?? id);
  return names.join(', ') + (shared > names.length ? ` and ${formatCount(shared - names.length)} more` : '');
}

export const NOTHING_TO_SUGGEST =
  'has no neighbour in common with any vertex that it is not already joined to.';
