import { againstChance } from '../random-graphs.ts';
import { censusOf } from './census.ts';
import { triadClasses } from './classes.ts';
import type { Run } from './spec.ts';

export const run: Run = async (context, parameters) => {
  const stage = 'Counting triads';
  context.backend.hostSteps?.add('counting the triads');
  const { counts, chances } = await againstChance(
    context,
    { ...parameters, directed: true },
    async (session) => {
      const { dataset, views } = session;
      session.report({ stage });
      const sums = views.sumTriads(dataset, (fraction) => session.report({ stage, fraction }));
      return censusOf(sums, dataset.ids('vertices').length);
    },
  );
  return {
    triads: triadClasses.map(({ name }, at) => ({ name, count: String(counts[at]), ...chances[at] })),
  };
};
