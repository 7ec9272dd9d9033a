import { run as findComponents } from '../components/run.ts';
import { run as findCores } from '../cores/run.ts';
import { measureClustering } from './clustering.ts';
import type { Run } from './spec.ts';

export const run: Run = async (context, { strong, clustering }) => ({
  ...(await findComponents(context, { strong })),
  ...(await findCores(context, {})),
  ...(clustering && (await measureClustering(context))),
});
