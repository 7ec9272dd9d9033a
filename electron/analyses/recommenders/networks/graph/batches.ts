import { randomWord } from '../../../../common/random-word.ts';

/**
 * The entries of one of an epoch's `steps` batches, in ascending order. Each run of `steps` entries is dealt out
 * one to a batch, from a random first. So an epoch predicts every rating once and a batch takes an even share of
 * each user's, at no cost but the batch's own. With no more steps than entries, no batch is empty.
 */
export function batchEntries(entries: number, steps: number, step: number, epochSeed: number): Float64Array {
  const chosen = new Float64Array(Math.ceil(entries / steps));
  for (let run = 0; run < chosen.length; run++)
    chosen[run] = run * steps + ((randomWord(epochSeed, run) + step) % steps);
  return chosen[chosen.length - 1]! < entries ? chosen : chosen.subarray(0, -1);
}
