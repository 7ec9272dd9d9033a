import type { Progress } from '../../../common/progress.ts';
import { countMatches } from '../matching/count.ts';
import { matchJob, type MatchJob } from '../matching/job.ts';
import { saveParticipation } from '../matching/participation.ts';
import type { Run } from './spec.ts';

/** About how much of a run that also counts for each vertex goes on the total. */
const SHARE_OF_TOTAL = 0.1;

function withProgressFrom(job: MatchJob, from: number, to: number): MatchJob {
  const report = ({ fraction = 0, ...rest }: Progress): void =>
    job.session.report({ ...rest, fraction: from + fraction * (to - from) });
  return { ...job, session: { ...job.session, report } };
}

export const run: Run = async (context, parameters) => {
  const job = matchJob(context, parameters);
  const split = parameters.participation ? SHARE_OF_TOTAL : 1;
  const subgraphs = await countMatches(withProgressFrom(job, 0, split));
  if (parameters.participation)
    await saveParticipation(withProgressFrom(job, split, 1), subgraphs, context.arrays);
  const symmetries = job.symmetry.order();
  return {
    subgraphs: String(subgraphs),
    embeddings: String(subgraphs * symmetries),
    symmetries: String(symmetries),
    notices: job.notices,
  };
};
