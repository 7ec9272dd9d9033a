// An executor takes whole runs: this computer, on one of its backends, or a Spark cluster. The form, the command and
// the queue ask it what it refuses, and know nothing else of it.
import type { BackendChoice } from '../common/backend/device.ts';
import type { DatasetRecord } from '../common/dataset.ts';
import { InputError } from '../common/errors.ts';
import { defaultsOf, fieldsOf } from '../common/parameters/fields.ts';
import { onlySparkReads } from '../common/spark/location.ts';
import { specNamed, specs } from './specs.ts';

type Values = Record<string, unknown>;

export type ExecutorName = 'local' | 'spark';

export interface Obstacle {
  message: string;
  /** Parameters that remove it. An undefined value clears its parameter. */
  remedy?: Values;
}

export interface Executor {
  name: ExecutorName;
  /** As in "Use this computer". */
  title: string;
  /** The choice of backend that asks for it. */
  backend: BackendChoice['backend'];
  /** What it takes of a choice beside the backend. */
  settings: (keyof BackendChoice)[];
  /** Whether it reads a dataset that stays on a cluster. */
  readsLocations: boolean;
  /** Its runs can be exported and submitted by hand, so it can be chosen where it is not installed. */
  exportsJobs: boolean;
  /** `parameters` must be valid for the analysis. */
  obstacles(
    analysis: { name: string },
    parameters: Values,
    data: { name: string; isLocation: boolean },
  ): Obstacle[];
}

const local: Executor = {
  name: 'local',
  title: 'this computer',
  backend: 'auto',
  settings: ['threads', 'gpu', 'devices', 'memoryLimit'],
  readsLocations: false,
  exportsJobs: false,
  obstacles: (_analysis, _parameters, { name, isLocation }) =>
    isLocation ? [{ message: onlySparkReads(name) }] : [],
};

const spark: Executor = {
  name: 'spark',
  title: 'Spark',
  backend: 'spark',
  settings: ['threads'],
  readsLocations: true,
  exportsJobs: true,
  obstacles({ name }, parameters, { isLocation }) {
    const spec = specNamed(name);
    if (!spec.sparkRules) {
      const labels = specs.filter(({ sparkRules }) => sparkRules).map(({ label }) => label);
      return [{ message: `${spec.label} does not run on Spark. These do: ${labels.join(', ')}.` }];
    }
    return spec
      .sparkRules({ ...defaultsOf(fieldsOf(spec)), ...parameters }, isLocation)
      .filter(([applies]) => applies)
      .map(([, message, remedy]) => ({ message, remedy }));
  },
};

export const executors: readonly Executor[] = [local, spark];

export function executorOf({ backend }: Pick<BackendChoice, 'backend'>): Executor {
  return executors.find((executor) => executor.backend === backend) ?? local;
}

/** Without the settings that its executor has no use for. */
export function fitChoice(choice: BackendChoice): BackendChoice {
  const settings = executorOf(choice).settings.filter((key) => choice[key] !== undefined);
  return { backend: choice.backend, ...Object.fromEntries(settings.map((key) => [key, choice[key]])) };
}

/** For heavy work that is not a run, and so is always done on this computer. */
export function localChoice(choice: BackendChoice): BackendChoice {
  return executorOf(choice) === local ? choice : { ...choice, backend: local.backend };
}

/** Throws unless the chosen executor can take this run. */
export function checkExecutor(
  analysis: { name: string },
  parameters: Values,
  { name, location }: DatasetRecord,
  choice: BackendChoice,
): void {
  const obstacles = executorOf(choice).obstacles(analysis, parameters, { name, isLocation: !!location });
  if (obstacles.length > 0) throw new InputError(obstacles.map(({ message }) => message).join(' '));
}
