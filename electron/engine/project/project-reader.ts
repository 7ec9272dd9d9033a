import type { Dataset } from '../../common/dataset.ts';
import { InputError } from '../../common/errors.ts';
import type { RunRecord } from '../../common/run.ts';
import { onlySparkReads } from '../../common/spark/location.ts';
import { ArrayFolder } from './storage/array-folder.ts';
import { StoredDataset } from './storage/stored-dataset.ts';
import { datasetIn, runIn } from './contents.ts';
import { datasetFolder, runFolder, type ProjectSnapshot } from './working/layout.ts';

/** Opens a snapshot's datasets and runs, and unmaps them all on `close`. */
export class ProjectReader {
  readonly #project: ProjectSnapshot;
  readonly #folders: ArrayFolder[] = [];
  readonly #datasets = new Map<string, Dataset>();

  constructor(project: ProjectSnapshot) {
    this.#project = project;
  }

  dataset(id: string): Dataset {
    const record = datasetIn(this.#project, id);
    if (record.location) throw new InputError(onlySparkReads(record.name));
    if (!this.#datasets.has(id)) {
      this.#datasets.set(id, new StoredDataset(this.#open(datasetFolder(this.#project.folder, id)), record));
    }
    return this.#datasets.get(id)!;
  }

  run(id: string): { record: RunRecord; arrays: ArrayFolder } {
    const record = runIn(this.#project, id);
    return { record, arrays: this.#open(runFolder(this.#project.folder, id)) };
  }

  /** The dataset whose ids a run's model has. A run on a location brought back its own, and no rows. */
  datasetOf(runId: string): Dataset {
    const { record: run, arrays } = this.run(runId);
    const record = this.#project.datasets.find(({ id }) => id === run.datasetId);
    if (!record?.location || run.status !== 'done') return this.dataset(run.datasetId);
    return new StoredDataset(arrays, { ...record, id: runId });
  }

  close(): void {
    for (const folder of this.#folders.splice(0)) folder.close();
    this.#datasets.clear();
  }

  #open(location: string): ArrayFolder {
    const folder = new ArrayFolder(location);
    this.#folders.push(folder);
    return folder;
  }
}
