import type { SparkSettings } from '../../../common/spark/settings.ts';
import { listBackends } from '../../devices/backends.ts';
import { writeSample } from '../../datasets/generate/samples.ts';
import { sparkAvailability } from '../../runs/spark/program.ts';
import type { Tasks } from './task.ts';

export const shellTasks = {
  devices: async (spark: SparkSettings) => [...(await listBackends()), sparkAvailability(spark)],
  writeSample,
} satisfies Tasks;
