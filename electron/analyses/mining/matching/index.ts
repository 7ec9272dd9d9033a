import { frequent, match } from '../../../common/descriptors/matching.ts';
import { defineAnalysis, type Analysis } from '../../analysis.ts';
import { findFrequent } from '../frequent/grow.ts';
import { countMatches } from './count.ts';
import { matchJob } from './job.ts';
import { saveParticipation } from './participation.ts';

export const matchingAnalyses: Analysis[] = [
  defineAnalysis(match, async (context, parameters) => {
    const job = matchJob(context, parameters);
    const subgraphs = await countMatches(job);
    if (parameters.participation) await saveParticipation(job, subgraphs, context.arrays);
    const symmetries = job.symmetry.order();
    return {
      subgraphs: String(subgraphs),
      embeddings: String(subgraphs * symmetries),
      symmetries: String(symmetries),
      notices: job.notices,
    };
  }),
  defineAnalysis(frequent, async (context, parameters) => ({
    patterns: await findFrequent(context, parameters),
  })),
];
