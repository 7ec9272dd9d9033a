// How many rows fall in each hour, day, week, month or year. A few stray times, such as zeros, do not set the scale.
import type { HostArray } from '../../common/arrays.ts';
import type { CancelFlag } from '../../common/cancel-flag.ts';
import { DAY } from '../../common/datasets/dates.ts';
import type { Activity } from '../../common/datasets/profile.ts';
import { sampleOf } from '../../common/datasets/sample-values.ts';
import { countInBins } from './value-bins.ts';

const MOST_BINS = 200;
const STRAY_SHARE = 0.005;
/** 1970 began on a Thursday. */
const MONDAY = 4 * DAY;

type Span = { first: number; last: number };
type Step = { unit: string; length: number; startOf(time: number): number };

function evenStep(unit: string, length: number, origin = 0): Step {
  return { unit, length, startOf: (time) => origin + length * Math.floor((time - origin) / length) };
}

function calendarStep(unit: string, months: number): Step {
  function startOf(time: number): number {
    const date = new Date(1000 * time);
    return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() - (date.getUTCMonth() % months)) / 1000;
  }
  return { unit, length: 30.44 * months * DAY, startOf };
}

function stepFor({ first, last }: Span, plainTimes: boolean): Step | undefined {
  const least = (last - first) / MOST_BINS;
  if (plainTimes) {
    const length = 10 ** Math.max(0, Math.ceil(Math.log10(least)));
    return evenStep(length === 1 ? 'step' : `${length} steps`, length);
  }
  return [
    evenStep('minute', 60),
    evenStep('hour', 3600),
    evenStep('day', DAY),
    evenStep('week', 7 * DAY, MONDAY),
    calendarStep('month', 1),
    calendarStep('quarter', 3),
    calendarStep('year', 12),
  ].find(({ length }) => length >= least);
}

function withoutStrays(times: HostArray<'float64'>, whole: Span): Span {
  const sample = sampleOf(times)
    .filter((time) => !Number.isNaN(time))
    .sort();
  const cut = Math.floor(STRAY_SHARE * sample.length);
  const [first = whole.first, last = whole.last] = [sample[cut], sample.at(-1 - cut)];
  const reach = last - first || Infinity;
  return {
    first: first - whole.first > reach ? first : whole.first,
    last: whole.last - last > reach ? last : whole.last,
  };
}

/** Undefined for times that span centuries. */
export function activityOf(
  times: HostArray<'float64'>,
  whole: Span,
  plainTimes: boolean,
  cancel: CancelFlag,
): Activity | undefined {
  const span = withoutStrays(times, whole);
  const step = stepFor(span, plainTimes);
  if (!step) return undefined;
  const edges = [step.startOf(span.first)];
  while (edges.at(-1)! <= span.last && edges.length <= 2 * MOST_BINS)
    edges.push(step.startOf(edges.at(-1)! + 1.5 * step.length));
  const counts = countInBins(times, edges, cancel)
    .slice(1, -1)
    .map(({ count }) => count);
  return {
    unit: step.unit,
    bins: counts.map((count, bin) => ({ from: edges[bin]!, to: edges[bin + 1]!, count })),
    outside: times.length - counts.reduce((sum, count) => sum + count, 0),
  };
}
