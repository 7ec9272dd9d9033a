import type { DatasetRecord } from '../../electron/common/dataset.ts';
import type { Descriptor } from '../../electron/common/parameters/descriptor.ts';
import { executorOf, executors } from '../../electron/analyses/executors.ts';
import { useRuns } from '../stores/runs.ts';

type Values = Record<string, unknown>;

export interface Obstacle {
  message: string;
  way?: { label: string; take(): void };
}

/** Why the chosen executor would refuse these valid parameters. `change` is given the ones that it would take. */
export function backendObstacles(
  descriptor: Descriptor,
  parameters: Values,
  { name, location }: DatasetRecord,
  change: (remedy: Values) => void,
): Obstacle[] {
  const runs = useRuns();
  const chosen = executorOf(runs);
  const other = executors.find((one) => one !== chosen && (one.readsLocations || !location));
  const elsewhere = other && {
    label: `Use ${other.title}`,
    take: (): void => void (runs.backend = other.backend),
  };
  return chosen
    .obstacles(descriptor, parameters, { name, isLocation: !!location })
    .map(({ message, remedy }) => ({
      message,
      way: remedy ? { label: `Adjust for ${chosen.title}`, take: () => change(remedy) } : elsewhere,
    }));
}
