import { areAdjacent } from '../pattern/constraints.ts';
import { isPlain } from '../pattern/pattern.ts';
import { countByFormula } from '../counting/count-by-formula.ts';
import { plansOf, problemOf, type MatchJob } from './job.ts';
import { runPlan } from './run-plan.ts';

function countPlain({ session, constraints, induced }: MatchJob): Promise<bigint | undefined> {
  const vertices = [...constraints.labels.keys()];
  const edges = vertices.flatMap((a) =>
    vertices.filter((b) => a < b && areAdjacent(constraints, a, b)).map((b): [number, number] => [a, b]),
  );
  return countByFormula(session, { vertices: vertices.length, edges }, induced);
}

export async function countMatches(job: MatchJob): Promise<bigint> {
  const plain = job.tuning.formulas && job.anchor === undefined && isPlain(job.pattern);
  const known = plain ? await countPlain(job) : undefined;
  if (known !== undefined) return known;
  const problem = await problemOf(job);
  const plans = plansOf(job, problem, 'count');
  let subgraphs = 0n;
  for (const [at, { plan, repeats }] of plans.entries()) {
    let found = 0n;
    for await (const { count, fraction } of runPlan(job, problem.graph, plan)) {
      found += count;
      job.session.report({
        stage: 'Counting subgraphs',
        fraction: (at + fraction) / plans.length,
        count: String(subgraphs + found / repeats),
      });
    }
    subgraphs += found / repeats;
  }
  return subgraphs;
}
