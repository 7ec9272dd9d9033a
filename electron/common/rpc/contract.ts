import { attributesCalls, type AttributesEvents } from './attributes.ts';
import { datasetCalls, type DatasetEvents } from './dataset.ts';
import { devicesCalls, type DevicesEvents } from './devices.ts';
import { experimentCalls, type ExperimentEvents } from './experiment.ts';
import { explorerCalls, type ExplorerEvents } from './explorer.ts';
import { exportCalls, type ExportEvents } from './export.ts';
import { importCalls, type ImportEvents } from './import.ts';
import { matrixCalls, type MatrixEvents } from './matrix.ts';
import { miningCalls, type MiningEvents } from './mining.ts';
import { modelCalls, type ModelEvents } from './model.ts';
import { projectCalls, type ProjectEvents } from './project.ts';
import { runsCalls, type RunsEvents } from './runs.ts';
import { shellCalls, type ShellEvents } from './shell.ts';
import { sparkCalls, type SparkEvents } from './spark.ts';
import { verticesCalls, type VerticesEvents } from './vertices.ts';

/** All that the window may ask. On the wire, a call or an event is named `area.name`. */
export const contract = {
  attributes: attributesCalls,
  dataset: datasetCalls,
  devices: devicesCalls,
  experiment: experimentCalls,
  explorer: explorerCalls,
  export: exportCalls,
  import: importCalls,
  matrix: matrixCalls,
  mining: miningCalls,
  model: modelCalls,
  project: projectCalls,
  runs: runsCalls,
  shell: shellCalls,
  spark: sparkCalls,
  vertices: verticesCalls,
};

/** All that the engine may tell the window, with each event's payload. */
export interface Events {
  attributes: AttributesEvents;
  dataset: DatasetEvents;
  devices: DevicesEvents;
  experiment: ExperimentEvents;
  explorer: ExplorerEvents;
  export: ExportEvents;
  import: ImportEvents;
  matrix: MatrixEvents;
  mining: MiningEvents;
  model: ModelEvents;
  project: ProjectEvents;
  runs: RunsEvents;
  shell: ShellEvents;
  spark: SparkEvents;
  vertices: VerticesEvents;
}

export type Contract = typeof contract;
export type Area = keyof Contract;
