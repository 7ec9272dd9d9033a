// How many of the subgraphs each vertex is in. They are counted from each vertex in each part that it can play, so
// this costs a few counts of the pattern and never a visit to every match.
import { sumOfLimbs } from '../../../common/backend/matching-ops.ts';
import { allocateAnywhere } from '../../../common/backend/placement.ts';
import { withScope } from '../../../common/backend/scope.ts';
import { InputError } from '../../../common/errors.ts';
import type { Participant } from '../match/pages.ts';
import type { ArrayStore, Session } from '../../analysis.ts';
import { problemOf, rootedPlans, type MatchJob } from './job.ts';
import { streamMatches } from './list.ts';
import { runPlan } from './run-plan.ts';
import { vertexDescriber } from './vertices.ts';

/** A row for each vertex: its count in 64-bit words, the lowest first. There is one word unless the total needs more. */
const ARRAY = 'participation';
const STAGE = 'Counting for each vertex';
const VERTICES_AT_ONCE = 1 << 16;

type Credit = (code: number, count: bigint) => void;

function wordsFor(value: bigint, bits: number): number {
  return Math.ceil(value.toString(2).length / bits);
}

export function joinWords(words: BigUint64Array): bigint {
  return words.reduceRight((sum, word) => (sum << 64n) + word, 0n);
}

async function creditRoots(job: MatchJob, subgraphs: bigint, credit: Credit): Promise<void> {
  const { session } = job;
  const { backend } = session;
  const problem = await problemOf(job);
  const plans = rootedPlans(job, problem, 'count');
  for (const [at, { plan, repeats }] of plans.entries()) {
    const { low, high } = plan.levels[0]!;
    const limbs = wordsFor(subgraphs * repeats, 32);
    await withScope(backend, async (scope) => {
      const tallies = scope.own(await allocateAnywhere(backend, 'int64', (high - low) * limbs));
      for await (const { fraction } of runPlan(job, problem.graph, plan, { tallies }))
        session.report({ stage: STAGE, fraction: (at + fraction) / plans.length, count: String(subgraphs) });
      for (let start = low; start < high; start += VERTICES_AT_ONCE) {
        session.cancel.throwIfCancelled();
        const codes = problem.order.codes.read(start, Math.min(VERTICES_AT_ONCE, high - start));
        const chunk = await backend.read(tallies, (start - low) * limbs, codes.length * limbs);
        codes.forEach((code, row) => {
          const tally = sumOfLimbs(chunk.subarray(row * limbs, (row + 1) * limbs));
          credit(code, BigInt.asUintN(32 * limbs, tally) / repeats);
        });
      }
    });
  }
}

/** A plan can pin only its root, which the anchor takes, so anchored matches are visited. */
async function creditListed(job: MatchJob, subgraphs: bigint, credit: Credit): Promise<void> {
  const counts = new Float64Array(job.session.dataset.ids('vertices').length);
  for await (const { codes, fraction } of streamMatches(job)) {
    for (const code of codes) counts[code]!++;
    job.session.report({ stage: STAGE, fraction, count: String(subgraphs) });
  }
  counts.forEach((count, code) => credit(code, BigInt(count)));
}

export async function saveParticipation(job: MatchJob, subgraphs: bigint, arrays: ArrayStore): Promise<void> {
  const vertices = job.session.dataset.ids('vertices').length;
  const width = wordsFor(subgraphs, 64);
  const words = new BigUint64Array(vertices * width);
  const credit: Credit = (code, count) => {
    if (count === 0n) return;
    let sum = count + joinWords(words.subarray(code * width, (code + 1) * width));
    for (let at = 0; at < width; at++, sum >>= 64n) words[code * width + at] = sum;
  };
  if (subgraphs > 0n) await (job.anchor === undefined ? creditRoots : creditListed)(job, subgraphs, credit);
  arrays.create(ARRAY, 'uint64', [vertices, width]).write(0, words);
}

/** Yields the counts of a run, by code, a piece at a time. */
export function* readParticipation(arrays: ArrayStore, vertices: number): Generator<[bigint[], number]> {
  if (!arrays.has(ARRAY)) throw new InputError('That run did not count for each vertex.');
  const array = arrays.open(ARRAY, 'uint64');
  const width = array.length / vertices;
  for (let start = 0; start < vertices; start += VERTICES_AT_ONCE) {
    const length = Math.min(VERTICES_AT_ONCE, vertices - start);
    const words = array.read(start * width, length * width);
    yield [
      Array.from({ length }, (_, row) => joinWords(words.subarray(row * width, (row + 1) * width))),
      start,
    ];
  }
}

/** The vertices in the most subgraphs, and how many are in any. */
export function topParticipants(
  session: Session,
  runId: string,
  limit: number,
): { top: Participant[]; vertices: number } {
  const { record, arrays } = session.openRun(runId);
  let top: { code: number; count: bigint }[] = [];
  let vertices = 0;
  for (const [counts, start] of readParticipation(arrays, session.dataset.ids('vertices').length)) {
    const bar = top[limit - 1]?.count ?? 0n;
    counts.forEach((count, at) => {
      if (count > 0n) vertices++;
      if (count > bar) top.push({ code: start + at, count });
    });
    top = top.sort((a, b) => Number(b.count - a.count)).slice(0, limit);
  }
  const describe = vertexDescriber(session, record.parameters.label as string | undefined);
  return { top: top.map(({ code, count }) => ({ ...describe(code), count: String(count) })), vertices };
}
