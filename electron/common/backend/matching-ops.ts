import type { DeviceArray, DeviceCsr, Resource } from './handles.ts';
import type { Plan } from './plan.ts';

/** What a search gives besides its count. Every step of one search must ask for the same kind. */
export interface SearchOutputs {
  /**
   * Counts by root, in place of the total. Each root of the first level's range has an equal run of limbs, which
   * are added to: its count is the sum of limb i × 2^(32 i), modulo 2^(32 × their number).
   */
  tallies?: DeviceArray<'int64'>;
  /** Lists in place of counting, a row of vertices for each match, in no fixed order. The plan has no tail. */
  matches?: DeviceArray<'int32'>;
  /** Lists only the rows that sort after this one, and before that one. `before` may fall from step to step. */
  after?: Int32Array;
  before?: Int32Array;
}

export interface SearchStep {
  done: boolean;
  /** An estimate, from 0 to 1. */
  fraction: number;
  /** Found in this step. */
  count: bigint;
  /** The rows of `matches` that this step filled. */
  listed: number;
}

export interface MatchingOps {
  /** Its memory is set aside here, and does not grow with the number of matches. */
  startSearch(fields: { graph: DeviceCsr; plan: Plan }): Promise<Resource>;
  /** Goes on for about this long, up to a second, or until `matches` is full. With 0 it takes the least step. */
  advanceSearch(fields: { search: Resource; milliseconds: number } & SearchOutputs): Promise<SearchStep>;
}

export function sumOfLimbs(limbs: BigInt64Array): bigint {
  return limbs.reduceRight((sum, limb) => (sum << 32n) + limb, 0n);
}
