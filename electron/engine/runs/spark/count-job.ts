// Every count is a list of Weft's own plans, which resources/spark/weft_plans.py runs as joins.
import { z } from 'zod';
import { inducedFrom } from '../../../analyses/mining/counting/count-motifs.ts';
import { motifsOfSize } from '../../../analyses/mining/counting/motif-catalogue.ts';
import { cliques } from '../../../analyses/mining/cliques/spec.ts';
import { motifs } from '../../../analyses/mining/motifs/spec.ts';
import { SMALLEST_CLIQUE, patternOfEdges } from '../../../analyses/mining/pattern/pattern.ts';
import { parseParameters } from '../../../common/parameters/descriptor.ts';
import { specNamed } from '../../../analyses/specs.ts';
import { match, type MatchQuery } from '../../../analyses/mining/match/spec.ts';
import { printPattern } from '../../../analyses/mining/pattern/print.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { Adopted, SparkJob } from './job.ts';
import type { PatternPlans, Planner } from './planners.ts';

interface Counting {
  queries: { title: string; query: MatchQuery }[];
  /** Given each query's subgraphs. */
  result(subgraphs: bigint[], planned: PatternPlans[]): Adopted['result'];
}

function cliqueCounting(run: RunRecord): Counting {
  const { size, maxSize } = parseParameters(cliques, run.parameters);
  const sizes = size
    ? [size]
    : Array.from({ length: maxSize! - SMALLEST_CLIQUE + 1 }, (_, at) => SMALLEST_CLIQUE + at);
  return {
    queries: sizes.map((vertices) => ({
      title: vertices === 3 ? 'Counting triangles' : `Counting ${vertices}-cliques`,
      query: { pattern: `clique-${vertices}`, induced: false },
    })),
    result: (subgraphs) => ({
      counts: Object.fromEntries(sizes.map((one, at) => [one, String(subgraphs[at])])),
    }),
  };
}

/** Counted as subgraphs, whose plans leave far more to their tails, and then turned into induced counts. */
function motifCounting(run: RunRecord): Counting {
  const shapes = motifsOfSize(parseParameters(motifs, run.parameters).size);
  return {
    queries: shapes.map(({ edges }, at) => ({
      title: `Counting motif ${at + 1} of ${shapes.length}`,
      query: { pattern: printPattern(patternOfEdges(edges)), induced: false },
    })),
    result(subgraphs) {
      const induced = inducedFrom(shapes, subgraphs);
      return {
        motifs: shapes.map((motif) => ({
          edges: motif.edges,
          name: motif.name,
          count: String(induced.get(motif)),
        })),
      };
    },
  };
}

function matchCounting(run: RunRecord): Counting {
  return {
    queries: [{ title: 'Counting subgraphs', query: parseParameters(match, run.parameters) }],
    result: ([subgraphs], [planned]) => ({
      subgraphs: String(subgraphs),
      embeddings: String(subgraphs! * planned!.symmetries),
      symmetries: String(planned!.symmetries),
      notices: planned!.notices,
    }),
  };
}

const countings: Record<string, (run: RunRecord) => Counting> = {
  [cliques.name]: cliqueCounting,
  [motifs.name]: motifCounting,
  [match.name]: matchCounting,
};

/** The queries of one run all use the same kinds of edge, and so share one input. */
export async function countJob(run: RunRecord, planner: Planner): Promise<SparkJob> {
  const { queries, result } = countings[run.analysis]!(run);
  const planned: PatternPlans[] = [];
  for (const { query } of queries) planned.push(await planner(query));
  const plans = planned.flatMap((one, at) =>
    one.plans.map(({ plan }) => ({ title: queries[at]!.title, plan })),
  );
  const { input, matrix } = planned.at(-1)!;
  const answerSchema = z.object({ counts: z.array(z.string().regex(/^\d{1,1000}$/)).length(plans.length) });
  return {
    task: { kind: 'count', ...input, plans },
    matrix,
    async adopt(answered) {
      const counts = answered.answer(answerSchema).counts.map(BigInt);
      const subgraphs = planned.map((one) =>
        one.plans.reduce((sum, { repeats }) => sum + counts.shift()! / repeats, 0n),
      );
      const found = result(subgraphs, planned);
      // Made-up counts can leave a motif fewer than none.
      answered.checked(specNamed(run.analysis).result, found);
      return { result: found, notes: [] };
    },
  };
}
