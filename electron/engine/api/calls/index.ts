import { attributesCalls } from './attributes.ts';
import { datasetCalls } from './dataset.ts';
import { devicesCalls } from './devices.ts';
import { explorerCalls } from './explorer.ts';
import { exportCalls } from './export.ts';
import { importCalls } from './import.ts';
import { matrixCalls } from './matrix.ts';
import { miningCalls } from './mining.ts';
import { modelCalls } from './model.ts';
import { projectCalls } from './project.ts';
import { runsCalls } from './runs.ts';
import { sparkCalls } from './spark.ts';
import { sweepCalls } from './sweep.ts';
import { tableCalls } from './table.ts';

/** All that the engine can be asked. A call's full name is `area.name`. */
export const calls = {
  attributes: attributesCalls,
  dataset: datasetCalls,
  devices: devicesCalls,
  explorer: explorerCalls,
  export: exportCalls,
  import: importCalls,
  matrix: matrixCalls,
  mining: miningCalls,
  model: modelCalls,
  project: projectCalls,
  runs: runsCalls,
  spark: sparkCalls,
  sweep: sweepCalls,
  table: tableCalls,
};
