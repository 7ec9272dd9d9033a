// What a table's rows, users and items are called on the screens.
import { z } from 'zod';
import { capitalised } from '../format.ts';

export const EVENTS = ['rating', 'purchase', 'play', 'click', 'view', 'visit', 'interaction'] as const;

/** Singular nouns, whose plural adds an s. */
export const wordsSchema = z.object({
  event: z.enum(EVENTS),
  user: z.string().optional(),
  item: z.string().optional(),
});
export type Words = z.infer<typeof wordsSchema>;

export interface Nouns {
  /** Its rows are things that happened, or counts of them, and not ratings. */
  isLog: boolean;
  event: Words['event'];
  /** "purchase", or "play count" where a row sums many. */
  row: string;
  user: string;
  item: string;
  /** The heading of the value column. */
  value: string;
  /** What a user's and an item's training entries are: ratings, or in a log its items and its users. */
  ofUser: string;
  ofItem: string;
}

export function plural(noun: string): string {
  return `${noun}s`;
}

export function heading(noun: string): string {
  return capitalised(plural(noun));
}

export function nounsOf({
  words,
  hasValue,
  hasTime,
}: {
  words?: Words;
  hasValue: boolean;
  hasTime: boolean;
}): Nouns {
  const { event = hasValue ? 'rating' : 'interaction', user = 'user', item = 'item' } = words ?? {};
  const shared = { event, user, item };
  if (event === 'rating')
    return { ...shared, isLog: false, row: event, value: 'Rating', ofUser: event, ofItem: event };
  const isCounted = event !== 'purchase' && event !== 'interaction';
  return {
    ...shared,
    isLog: true,
    row: isCounted && hasValue && !hasTime ? `${event} count` : event,
    value: isCounted ? heading(event) : event === 'purchase' ? 'Quantity' : 'Value',
    ofUser: item,
    ofItem: user,
  };
}
