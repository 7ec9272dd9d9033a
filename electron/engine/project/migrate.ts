// The one place where the records of an older format become those of today's. Arrays are read as they were written.
import type { ProjectContents } from '../../common/project/manifest.ts';

/**
 * Format 1's records, as today's. They have passed today's schema, which must therefore still accept them.
 * Stored results stay as they are: a run only gains the parameters that say how it was computed then.
 */
function fromVersion1(contents: ProjectContents): ProjectContents {
  return contents;
}

/** For the contents of a file, or of a working folder, that was written in format `version`. */
export function migrate(contents: ProjectContents, version: number): ProjectContents {
  return version === 1 ? fromVersion1(contents) : contents;
}
