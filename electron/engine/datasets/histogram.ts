import type { HostArray } from '../../common/arrays.ts';
import type { CancelFlag } from '../../common/cancel-flag.ts';
import { asTyped } from '../../common/datasets/float32.ts';
import type { Bin, DatasetProfile } from '../../common/datasets/profile.ts';
import { sampleOf } from '../../common/datasets/sample-values.ts';
import { countInBins, rangeOf } from './value-bins.ts';

type Values = HostArray<'float32' | 'float64'>;

const MOST_BINS = 24;
/** Values that span more than this factor, as play counts do, get bins on a log scale. */
const WIDE_RANGE = 1000;
/** So do values, mostly positive, whose largest is this many times their median. */
const TAIL_RATIO = 10;
const POSITIVE_SHARE = 0.75;
/** The most powers of ten that a log scale spans. */
const MOST_DECADES = 12;

function asGiven({ dtype }: Values, value: number): number {
  return dtype === 'float32' ? asTyped(value) : value;
}

/** A bin for each value, unless there are too many. A bin that holds several shows one that the sample missed. */
function exactBins(values: Values, cancel: CancelFlag): Bin[] | undefined {
  for (let levels = new Set(sampleOf(values)); levels.size <= MOST_BINS;) {
    const edges = [...levels].sort((a, b) => a - b);
    const bins = countInBins(values, edges, cancel).filter(({ count }) => count > 0);
    if (bins.length <= MOST_BINS && bins.every(({ least, most }) => least === most))
      return bins.map(({ least, count }) => ({
        from: asGiven(values, least),
        to: asGiven(values, least),
        count,
      }));
    levels = new Set(bins.flatMap(({ least, most }) => [least, most]));
  }
  return undefined;
}

/** Round numbers, from at most `least` to above `most`. */
function edgesOf(least: number, most: number, scale: 'linear' | 'log'): number[] {
  const power = (value: number): number => 10 ** Math.floor(Math.log10(value));
  if (scale === 'log') {
    const decades = Math.round(Math.log10(power(most) / power(least))) + 1;
    const steps = 3 * decades <= MOST_BINS ? [1, 2, 5] : [1];
    const edges = Array.from({ length: decades + 1 }, (_, decade) =>
      steps.map((step) => step * power(least) * 10 ** decade),
    ).flat();
    return edges.slice(
      Math.max(
        0,
        edges.findLastIndex((edge) => edge <= least),
      ),
      edges.findIndex((edge) => edge > most) + 1,
    );
  }
  const rough = (most - least) / (MOST_BINS - 2);
  const step = [1, 2, 5, 10].map((factor) => factor * power(rough)).find((candidate) => candidate >= rough)!;
  const first = Math.floor(least / step);
  return Array.from({ length: Math.floor(most / step) - first + 2 }, (_, at) => (first + at) * step);
}

/** Where a log scale should begin, for values with a long tail. Any below that share one bin, or two around 0. */
function logStart(values: Values, least: number, most: number): number | undefined {
  if (least > 0 && most > WIDE_RANGE * least) return least;
  const sample = sampleOf(values).sort();
  const positive = sample.filter((value) => value > 0);
  if (positive.length < POSITIVE_SHARE * sample.length || most < TAIL_RATIO * positive[positive.length >> 1]!)
    return undefined;
  const start = least > 0 ? least : Math.max(asGiven(values, positive[0]!), most / 10 ** MOST_DECADES);
  return most > MOST_BINS * start ? start : undefined;
}

/** A bin holds its lower edge, and not its upper one. */
export function valueHistogram(values: Values, cancel: CancelFlag): DatasetProfile['values'] {
  if (values.length === 0) return undefined;
  const exact = exactBins(values, cancel);
  if (exact) return { least: exact[0]!.from, most: exact.at(-1)!.from, scale: 'exact', bins: exact };

  const { least, most } = rangeOf(values, cancel);
  const start = logStart(values, least, most);
  const scale = start === undefined ? 'linear' : 'log';
  const edges = edgesOf(start ?? least, most, scale);
  if (start !== undefined && least <= 0) edges.unshift(...new Set([asGiven(values, least), 0]));
  // An edge such as 3 × 0.1 must be the 0.3 that it is shown as.
  const bounds = edges.map((edge) =>
    values.dtype === 'float32' ? Math.fround(edge) : Number(edge.toPrecision(15)),
  );
  const counts = countInBins(values, bounds.slice(1, -1), cancel);
  return {
    least: asGiven(values, least),
    most: asGiven(values, most),
    scale,
    bins: counts.map(({ count }, bin) => ({ from: edges[bin]!, to: edges[bin + 1]!, count })),
  };
}
