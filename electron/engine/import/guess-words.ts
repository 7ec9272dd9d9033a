// What a table of events is of, from the names of its columns, its file and its folder. The user can correct it.
import path from 'node:path';
import { feedbackOf } from '../../analyses/recommenders/feedback.ts';
import type { Dataset } from '../../common/dataset.ts';
import type { Words } from '../../common/datasets/words.ts';
import type { Reading } from '../../common/import/reading.ts';
import type { ImportReport } from '../../common/import/report.ts';
import { wordsOf } from './tables/column-names.ts';

type Signs = [Words['event'], RegExp][];

/** A value column with such a name holds no ratings, whatever its values look like. */
const countNames: Signs = [
  ['purchase', /\b(quantity|qty|units|purchases|orders|menge|anzahl)\b/],
  ['play', /\b(plays|playcount|listens|(play|listen) count|scrobbles)\b/],
  ['click', /\b(clicks|click count)\b/],
  ['view', /\b(views|view count)\b/],
  ['visit', /\b(visits|checkins)\b/],
];
const otherNames: Signs = [
  ...countNames,
  [
    'purchase',
    /\b(invoice|order|purchase|basket|stock|sku|price|retail|sales?|shop|transactions?|customer)\b/,
  ],
  ['play', /\b(artists?|track|song|album|lastfm|listening)\b/],
  ['click', /\bclick/],
  ['view', /\b(pageviews?|watched)\b/],
  ['visit', /\b(venue|checkin)\b/],
];
const USERS = /\b(customer|client|member|visitor|listener|reader|player|viewer|session)\b/;
const ITEMS =
  /\b(product|artist|track|song|album|movie|film|video|book|game|article|page|venue|recipe|course)\b/;

function spaced(name = ''): string {
  return wordsOf(name).join(' ');
}

function eventIn(signs: Signs, text: string): Words['event'] | undefined {
  return signs.find(([, pattern]) => pattern.test(text))?.[0];
}

export function namesCount(column: string): boolean {
  return eventIn(countNames, spaced(column)) !== undefined;
}

/** Undefined for ratings, which need no words of their own. */
export function guessWords(file: string, columns: Reading['columns'], dataset: Dataset): Words | undefined {
  const nameOf = (role: string): string => spaced(columns.find((column) => column.role === role)?.name);
  const counted = eventIn(countNames, nameOf('value'));
  if (!counted && feedbackOf(dataset).analysis === 'als') return undefined;
  const places = path.resolve(file).split(path.sep).slice(-2).reverse();
  const clues = [columns.map(({ name }) => name).join(' '), ...places].map((text) =>
    eventIn(otherNames, spaced(text)),
  );
  return {
    event: counted ?? clues.find(Boolean) ?? 'interaction',
    ...Object.fromEntries(
      Object.entries({ user: USERS.exec(nameOf('from'))?.[0], item: ITEMS.exec(nameOf('to'))?.[0] }).filter(
        ([, noun]) => noun,
      ),
    ),
  };
}

/** In a log or a graph with times, a repeat is another event, and replaces nothing. */
export function speakOfEvents({ findings }: ImportReport): void {
  for (const finding of findings) {
    if (finding.reason === 'repeated-pair')
      finding.message = 'the user had the item before; by default such rows add up';
    if (finding.reason === 'repeated-edge' || finding.reason === 'repeated-arc')
      finding.message += '; searches in time still take each row by itself';
  }
}
