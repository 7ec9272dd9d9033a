import type { Motif } from './motif.ts';

/** Against two samples or more. Differences are taken exactly, since a count can be huge and its spread tiny. */
export function zScore(count: bigint, samples: bigint[]): Required<Pick<Motif, 'mean' | 'deviation' | 'z'>> {
  const size = BigInt(samples.length);
  const sum = samples.reduce((total, sample) => total + sample, 0n);
  const squares = samples.reduce((total, sample) => total + sample * sample, 0n);
  const deviation = Math.sqrt(Number(size * squares - sum * sum) / Number(size * (size - 1n)));
  const excess = Number(size * count - sum) / samples.length;
  return { mean: Number(sum) / samples.length, deviation, z: deviation > 0 ? excess / deviation : null };
}
