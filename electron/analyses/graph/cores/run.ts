import { measureEach } from '../measures/on-card.ts';
import { countEach, tally } from '../vertices/tally.ts';
import type { Run } from './spec.ts';

export const run: Run = async (context) => {
  const { dataset, views, arrays } = context;
  context.report({ stage: 'Finding core numbers' });
  const cores = await measureEach(context, 'core', () => views.coreNumbers(views.simpleGraph(dataset)));
  arrays.create('core', 'int32', [cores.length]).write(0, cores);
  const coreNumbers = tally(countEach(cores)).map(([core, vertices]) => ({ core, vertices }));
  return { largestCore: coreNumbers.at(-1)?.core ?? 0, coreNumbers };
};
