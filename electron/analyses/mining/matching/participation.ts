// How many of the subgraphs each vertex is in. They are counted from each vertex in each part that it can play, so
// this costs a few counts of the pattern and never a visit to every match.
import { sumOfLimbs } from '../../../common/backend/matching-ops.ts';
import { allocateAnywhere } from '../../../common/backend/placement.ts';
import { InputError } from '../../../common/errors.ts';
import type { Participant } from '../match/pages.ts';
import type { ArrayStore, Session } from '../../analysis.ts';
import { termsOf } from '../decomposition/terms.ts';
import type { Planned } from '../planner/planner.ts';
import type { Problem } from '../planner/problem.ts';
import { countAtVerticesByFormula } from '../counting/count-by-formula.ts';
import { isCountedByFormula, runProgram, finishPlanning, withShares } from './count.ts';
import { problemOf, type MatchJob } from './job.ts';
import type { Target } from './target.ts';
import { streamMatches } from './list.ts';
import { pricesOf, shapeOf } from './prices.ts';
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

/** Gives `add` each vertex's number, and the embeddings that put the plan's root there, modulo 2^bits or more. */
async function* searchFromRoots(
  job: MatchJob,
  { graph }: Target,
  { symmetry }: Problem,
  { plan, repeats, order }: Planned,
  bits: number,
  add: Credit,
): AsyncGenerator<{ fraction: number }> {
  const { backend, cancel } = job.session;
  const { low, high } = plan.levels[0]!;
  const limbs = Math.ceil(bits / 32);
  const each = symmetry.order([order[0]!]) / repeats;
  const tallies = await allocateAnywhere(backend, 'int64', (high - low) * limbs);
  try {
    yield* runPlan(job, graph, plan, { tallies });
    for (let start = low; start < high; start += VERTICES_AT_ONCE) {
      cancel.throwIfCancelled();
      const count = Math.min(VERTICES_AT_ONCE, high - start);
      const chunk = await backend.read(tallies, (start - low) * limbs, count * limbs);
      for (let row = 0; row < count; row++)
        add(
          start + row,
          each * BigInt.asUintN(32 * limbs, sumOfLimbs(chunk.subarray(row * limbs, (row + 1) * limbs))),
        );
    }
  } finally {
    backend.release(tallies);
  }
}

async function creditRoots(job: MatchJob, subgraphs: bigint, credit: Credit): Promise<void> {
  const { session, symmetry } = job;
  const problem = await problemOf(job);
  const codes = problem.order.codes.read();
  const orbits = symmetry.orbits();
  // The terms are summed modulo a power of two that no vertex's embeddings reach.
  const bits = (subgraphs * symmetry.order()).toString(2).length;
  for (const [at, [root]] of orbits.entries()) {
    const terms = finishPlanning(job, termsOf(problem, pricesOf(job, problem), root));
    const embeddings = new Array<bigint>(codes.length).fill(0n);
    for (const [term, shareOf] of withShares(terms)) {
      const { method, coefficient } = term;
      const add: Credit = (number, count) => (embeddings[number]! += coefficient * count);
      const byRoot = new BigUint64Array(method.kind === 'program' ? 2 * codes.length : 0);
      const steps =
        method.kind === 'search'
          ? searchFromRoots(job, problem, term, method.planned, bits, add)
          : method.kind === 'program'
            ? runProgram(job, problem, { ...term, ...method }, byRoot)
            : [];
      for await (const { fraction } of steps)
        session.report({
          stage: STAGE,
          fraction: (at + shareOf(fraction)) / orbits.length,
          count: String(subgraphs),
        });
      for (let word = 0; word < byRoot.length; word += 2)
        add(word / 2, byRoot[word]! + (byRoot[word + 1]! << 64n));
    }
    const each = symmetry.order([root!]);
    codes.forEach((code, number) => credit(code, BigInt.asUintN(bits, embeddings[number]!) / each));
  }
}

/** A plan can pin only its root, which the anchor takes, so anchored matches are visited, as are those of rows. */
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
  const mayUseFormula = width === 1 && !job.rowPlan && !job.induced && isCountedByFormula(job);
  const isDone =
    subgraphs === 0n ||
    (mayUseFormula && (await countAtVerticesByFormula(job.session, shapeOf(job.constraints), words)));
  if (!isDone)
    await (job.anchor === undefined && !job.rowPlan ? creditRoots : creditListed)(job, subgraphs, credit);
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
