// How a count stands against those of random graphs.
import { z } from 'zod';
import { formatCompact } from '../../common/format.ts';
import { parameter } from '../../common/parameters/descriptor.ts';

export const chanceFields = {
  /** The mean count in the random graphs. This and the next two are there only when those were asked for. */
  mean: z.number().optional(),
  /** The sample standard deviation. */
  deviation: z.number().optional(),
  /** (count − mean) / deviation; null when every random graph gave the same count. */
  z: z.number().nullable().optional(),
};
export type Chance = Required<z.infer<z.ZodObject<typeof chanceFields>>>;

/** `kept` says what every vertex keeps. */
export function randomGraphsParameter(counted: string, kept: string): z.ZodOptional<z.ZodInt> {
  return parameter(z.int().min(2).max(10_000).optional(), {
    title: 'Random graphs',
    help: `Gives ${counted} a z-score against this many random graphs in which every vertex keeps ${kept}. 20 is enough for a first look.`,
  });
}

/** Against two samples or more. Differences are taken exactly, since a count can be huge and its spread tiny. */
export function zScore(count: bigint, samples: bigint[]): Chance {
  const size = BigInt(samples.length);
  const sum = samples.reduce((total, sample) => total + sample, 0n);
  const squares = samples.reduce((total, sample) => total + sample * sample, 0n);
  const deviation = Math.sqrt(Number(size * squares - sum * sum) / Number(size * (size - 1n)));
  const excess = Number(size * count - sum) / samples.length;
  return { mean: Number(sum) / samples.length, deviation, z: deviation > 0 ? excess / deviation : null };
}

/** A mean that happens to be whole, or a column of missing z-scores, is still a column of fractions. */
export const chanceColumns = {
  mean: { type: 'number' },
  deviation: { type: 'number' },
  z: { type: 'number' },
} as const;

export function formatZ(z: number | null | undefined): string {
  if (typeof z !== 'number') return '–';
  const size = Math.abs(z) < 100 ? Math.abs(z).toFixed(1) : formatCompact(Math.round(Math.abs(z)));
  return size === '0.0' ? size : `${z < 0 ? '−' : '+'}${size}`;
}

export function formatRandomCount({ mean = 0, deviation = 0 }: Partial<Chance>): string {
  return `${formatCompact(mean)} ± ${formatCompact(deviation)}`;
}

/** None without random graphs. */
export function chanceFigures(chance: Partial<Chance>): { label: string; value: string }[] {
  if (chance.mean === undefined) return [];
  return [
    { label: 'In random graphs', value: formatRandomCount(chance) },
    { label: 'z-score', value: chance.z === null ? 'none, as they all agree' : formatZ(chance.z) },
  ];
}
