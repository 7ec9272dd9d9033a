// The one place where the records of an older format become those of today's. Arrays are read as they were written.
import type { ProjectContents } from '../../common/project/manifest.ts';
import { graphRunOfVersion1 } from './migrate-graph-runs.ts';

/**
 * Format 1's records, as today's. They have passed today's schema, which must therefore still accept them.
 * Stored results stay as they are: a run only gains the parameters that say how it was computed then.
 */
function fromVersion1(contents: ProjectContents): ProjectContents {
  const datasets = new Map(contents.datasets.map((dataset) => [dataset.id, dataset]));
  return {
    ...contents,
    runs: contents.runs.map((run) => graphRunOfVersion1(run, datasets.get(run.datasetId))),
  };
}

/** For the contents of a file, or of a working folder, that was written in format `version`. */
export function migrate(contents: ProjectContents, version: number): ProjectContents {
  return version === 1 ? fromVersion1(contents) : contents;
}
