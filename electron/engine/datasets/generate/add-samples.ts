import type { DatasetKind, DatasetRecord } from '../../../common/dataset.ts';
import type { Engine, TaskOptions } from '../../api/engine.ts';

const sampleNames: [DatasetKind, string][] = [
  ['ratings', 'Sample film ratings'],
  ['graph', 'Sample paper citations'],
];

/** Returns the ratings and the graph, making whichever the project lacks. */
export async function addSamples(engine: Engine, options?: TaskOptions): Promise<DatasetRecord[]> {
  const { project } = engine;
  const samples: DatasetRecord[] = [];
  for (const [kind, name] of sampleNames) {
    let record = project.contents.datasets.find((dataset) => dataset.name === name && dataset.kind === kind);
    if (!record) {
      record = await engine.perform(
        'files',
        'shell.writeSample',
        { folder: project.folder, kind, name },
        options,
      );
      project.addDataset(record);
    }
    samples.push(record);
  }
  return samples;
}
