import type { BackendChoice, BackendName } from '../../common/backend/device.ts';
import type { DatasetRecord } from '../../common/dataset.ts';
import type { ProjectContents } from '../../common/project/manifest.ts';
import type { RunRecord } from '../../common/run.ts';
import type { StreamedTable } from '../../common/table.ts';
import type { ProjectReader } from '../project/project-reader.ts';
import type { ProjectSnapshot } from '../project/working/layout.ts';
import type { TaskContext } from '../runs/workspace.ts';

export interface RunSource extends TaskContext {
  run: RunRecord;
  project: ProjectSnapshot;
  /** Open until the table has been written. */
  reader: ProjectReader;
  choice?: BackendChoice;
  /** To be told, by a table that may be computed elsewhere than on the CPU. */
  onBackend?(name: BackendName): void;
}

/**
 * A table that a finished run offers in the window's Export dialog and as `weft export --what NAME`. Every run
 * already offers its history and the parts of its `result`; one given here replaces any of those with its name.
 */
export interface RunTable {
  name: string;
  title: string;
  /** For a table that can be too long for a workbook. */
  mostRows?(run: RunRecord, dataset: DatasetRecord): number;
  /** Runs in a worker. `write` must be awaited, so the table may come from inside a session. */
  export(source: RunSource, write: (table: StreamedTable) => Promise<void>): Promise<void>;
}

/** Called on the engine's thread for every finished run, whatever its analysis: it must only look at the records. */
export type RunTables = (run: RunRecord, project: ProjectContents) => RunTable[];
