import type { DatasetRecord } from '../../electron/common/dataset.ts';
import type { Descriptor } from '../../electron/common/parameters/descriptor.ts';
import { onlySparkReads, sparkObstacles } from '../../electron/analyses/spark-limits.ts';
import { useRuns } from '../stores/runs.ts';

type Values = Record<string, unknown>;

export interface Obstacle {
  message: string;
  way?: { label: string; take(): void };
}

/** Why the chosen backend would refuse these valid parameters. `change` is given the ones that it would take. */
export function backendObstacles(
  descriptor: Descriptor,
  parameters: Values,
  { name, location }: DatasetRecord,
  change: (remedy: Values) => void,
): Obstacle[] {
  const runs = useRuns();
  if (runs.backend !== 'spark') {
    const way = { label: 'Use Spark', take: (): void => void (runs.backend = 'spark') };
    return location ? [{ message: onlySparkReads(name), way }] : [];
  }
  const elsewhere = location
    ? undefined
    : { label: 'Use this computer', take: (): void => void (runs.backend = 'auto') };
  return sparkObstacles(descriptor, parameters, !!location).map(({ message, remedy }) => ({
    message,
    way: remedy ? { label: 'Adjust for Spark', take: () => change(remedy) } : elsewhere,
  }));
}
