import type { Progress } from '../../../common/progress.ts';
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
  const split = parameters.participation ? SHARE_OF_TOTAL : 1;
  const { session } = withProgressFrom(job, 0, split);
  const { counts, chances } = await againstChance(
    session,
    { ...parameters, ...keptBy(job) },
    async (within) => [await countMatches({ ...job, session: within })],
  );
  const subgraphs = counts[0]!;
  if (parameters.participation)
    await saveParticipation(withProgressFrom(job, split, 1), subgraphs, context.arrays);
  const symmetries = job.symmetry.order();
  return {
    subgraphs: String(subgraphs),
    embeddings: String(subgraphs * symmetries),
    symmetries: String(symmetries),
    notices: job.notices,
    ...chances[0],
  };
};
