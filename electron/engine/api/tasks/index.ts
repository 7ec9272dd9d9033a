import { attributesTasks } from './attributes.ts';
import { datasetTasks } from './dataset.ts';
import { devicesTasks } from './devices.ts';
import { experimentTasks } from './experiment.ts';
import { explorerTasks } from './explorer.ts';
import { exportTasks } from './export.ts';
import { importTasks } from './import.ts';
import { matrixTasks } from './matrix.ts';
import { miningTasks } from './mining.ts';
import { modelTasks } from './model.ts';
import { projectTasks } from './project.ts';
import { runsTasks } from './runs.ts';
import { shellTasks } from './shell.ts';
import { sparkTasks } from './spark.ts';
import { verticesTasks } from './vertices.ts';

export const tasks = {
  attributes: attributesTasks,
  dataset: datasetTasks,
  devices: devicesTasks,
  experiment: experimentTasks,
  explorer: explorerTasks,
  export: exportTasks,
  import: importTasks,
  matrix: matrixTasks,
  mining: miningTasks,
  model: modelTasks,
  project: projectTasks,
  runs: runsTasks,
  shell: shellTasks,
  spark: sparkTasks,
  vertices: verticesTasks,
};

type Areas = typeof tasks;

export type TaskName = { [A in keyof Areas]: `${A}.${keyof Areas[A] & string}` }[keyof Areas];

type TaskNamed<Name> = Name extends `${infer A extends keyof Areas}.${infer Key}`
  ? Areas[A][Key & keyof Areas[A]]
  : never;

export type TaskInput<Name extends TaskName> =
  TaskNamed<Name> extends (input: infer Input, context: never) => unknown ? Input : never;
export type TaskOutput<Name extends TaskName> =
  TaskNamed<Name> extends (...values: never) => infer Output ? Awaited<Output> : never;
