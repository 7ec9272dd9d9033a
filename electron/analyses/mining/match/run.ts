import type { Progress } from '../../../common/progress.ts';
import { countOrEstimate } from '../estimates/count-or-estimate.ts';
import { countMatches } from '../matching/count.ts';
import { matchJob, type MatchJob } from '../matching/job.ts';
import { saveParticipation } from '../matching/participation.ts';
import { againstChance, type RandomGraphs } from '../random-graphs.ts';
import type { Run } from './spec.ts';

/** About how much of a run that also counts for each vertex goes on the total. */
const SHARE_OF_TOTAL = 0.1;

function withProgressFrom(job: MatchJob, from: number, to: number): MatchJob {
  const report = ({ fraction = 0, ...rest }: Progress): void =>
    job.session.report({ ...rest, fraction: from + fraction * (to - from) });
  return { ...job, session: { ...job.session, report } };
}

/** Random graphs keep whatever of an edge the pattern asks about. */
function keptBy({ session, pattern, attributes }: MatchJob): Pick<RandomGraphs, 'directed' | 'edgeLabels'> {
  const { edgeLabel: attribute } = attributes;
  const texts = pattern.edges.flatMap(({ label }) => label ?? []);
  return {
    directed: session.dataset.record.directed !== false && pattern.edges.some(({ directed }) => directed),
    edgeLabels: attribute === undefined ? undefined : { attribute, texts },
  };
}

export const run: Run = async (context, parameters) => {
  const job = matchJob(context, parameters);
  const symmetries = BigInt(job.rowPlan?.symmetries ?? job.symmetry.order());
  const always = { symmetries: String(symmetries), notices: job.notices };
  const split = parameters.participation ? SHARE_OF_TOTAL : 1;
  const counting = withProgressFrom(job, 0, split);
  const { counts, chances } = parameters.randomGraphs
    ? await againstChance(counting.session, { ...parameters, ...keptBy(job) }, async (session) => [
        await countMatches({ ...job, session }),
      ])
    : {
        counts: [await countOrEstimate(counting, { ...parameters, onNarrower: context.record })],
        chances: [],
      };
  const subgraphs = counts[0]!;
  if (typeof subgraphs !== 'bigint') return { ...subgraphs, ...always };
  if (parameters.participation)
    await saveParticipation(withProgressFrom(job, split, 1), subgraphs, context.arrays);
  const exact = Number(subgraphs);
  return {
    subgraphs: String(subgraphs),
    embeddings: String(subgraphs * symmetries),
    ...(parameters.approximate && { estimate: exact, low: exact, high: exact }),
    ...always,
    ...chances[0],
  };
};
