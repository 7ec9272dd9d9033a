// A stem for each row at its time, as tall as its amount.
import type { Point } from '../../../common/charts/graph-layout.ts';
import type { Evidence } from '../match/pages.ts';

export const BASE = 58;
export const TIMELINE_HEIGHT = BASE + 20;
const [SIDE, TALLEST] = [14, 40];
const MOST_NUMBERED = 12;

type Stem = Evidence['rows'][number] & Point & { place: number };

export interface TimelineLayout {
  stems: Stem[];
  /** The stems' numbers, and the words under the line. */
  labels: (Point & { text: string; anchor: 'start' | 'middle' | 'end' })[];
  description: string;
}

/** Stems too close to be numbered apart share a label. */
function numbersOf(stems: Stem[]): TimelineLayout['labels'] {
  const crowds: Stem[][] = [];
  for (const stem of stems.length <= MOST_NUMBERED ? stems : []) {
    if (stem.x - (crowds.at(-1)?.at(-1)?.x ?? -Infinity) < SIDE) crowds.at(-1)!.push(stem);
    else crowds.push([stem]);
  }
  return crowds.map((crowd) => ({
    x: crowd[0]!.x,
    y: Math.min(...crowd.map(({ y }) => y)) - 7,
    text: [...new Set([crowd[0]!.place, crowd.at(-1)!.place])].join('–'),
    anchor: 'middle',
  }));
}

/** Nothing, if no row has a time. */
export function layOutTimeline({ rows, columns }: Evidence, width: number): TimelineLayout | undefined {
  const timed = rows.filter(({ time }) => time !== undefined);
  if (timed.length === 0) return undefined;
  const [first, last] = [timed[0]!, timed.at(-1)!];
  const span = last.time! - first.time!;
  const most = Math.max(...timed.map(({ value = 0 }) => Math.abs(value)));
  const stems = timed.map((row) => ({
    ...row,
    place: rows.indexOf(row) + 1,
    x: span > 0 ? SIDE + ((width - 2 * SIDE) * (row.time! - first.time!)) / span : width / 2,
    y: BASE - TALLEST * (most > 0 ? Math.abs(row.value ?? 0) / most : 0.5),
  }));
  const column = columns.findIndex(({ key }) => key === 'time');
  const [from, to, y] = [first.cells[column]!, last.cells[column]!, BASE + 15];
  return {
    stems,
    labels: [
      ...numbersOf(stems),
      { x: 0, y, text: from, anchor: 'start' },
      { x: width / 2, y, text: 'Time', anchor: 'middle' },
      { x: width, y, text: to, anchor: 'end' },
    ],
    description: `Timeline from ${from} to ${to}`,
  };
}
