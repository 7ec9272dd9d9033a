import type { DatasetRecord, Domain } from '../dataset.ts';

/** From `from` to `to`. A bin of one value has them equal. */
export interface Bin {
  from: number;
  to: number;
  count: number;
}

export interface DegreeProfile {
  domain: Domain;
  least: number;
  median: number;
  mean: number;
  most: number;
  /** Each twice as wide as the last. */
  bins: Bin[];
}

/** Rows by their time. A bin lasts one `unit`, such as a week. */
export interface Activity {
  unit: string;
  bins: Bin[];
  /** Rows with no time, or with one far from all the others. */
  outside: number;
}

/** Of a dataset after the default merge. */
export interface DatasetProfile {
  /** The share of all possible pairs that are there. */
  density: number;
  degrees: DegreeProfile[];
  /** A graph's weights and a log's values are counted as given, repeats and all. */
  values?: { least: number; most: number; scale: 'exact' | 'linear' | 'log'; bins: Bin[] };
  times?: { first: number; last: number };
  activity?: Activity;
}

/** The fewest digits that read back as the same float32: 0.1, and not 0.10000000149011612. */
export function formatFloat32(value: number): string {
  if (Number.isInteger(value * 8) && Math.abs(value) < 1e6) return String(value);
  for (let digits = 6; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return String(short);
  }
  return String(Number(value.toPrecision(9)));
}

/** A moment is in UTC, without the time of day at midnight. */
export function formatTime(seconds: number, { plainTimes }: Pick<DatasetRecord, 'plainTimes'> = {}): string {
  if (plainTimes && !Number.isNaN(seconds)) return String(seconds);
  const date = new Date(1000 * seconds);
  return Number.isNaN(date.getTime())
    ? ''
    : date
        .toISOString()
        .replace(/(T00:00:00)?\.\d+Z$/, '')
        .replace('T', ' ');
}
