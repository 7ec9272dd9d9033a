import type { SparkSettings } from '../../common/spark/settings.ts';
import { listBackends } from '../backends.ts';
import { writeSample } from '../generate/samples.ts';
import { sparkAvailability } from '../spark/program.ts';
import type { Tasks } from './task.ts';

export const shellTasks = {
  devices: async (spark: SparkSettings) => [...(await listBackends()), sparkAvailability(spark)],
  writeSample,
} satisfies Tasks;
