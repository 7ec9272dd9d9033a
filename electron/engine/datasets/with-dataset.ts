import type { Dataset } from '../../common/dataset.ts';
import { ProjectReader } from '../project/project-reader.ts';
import type { ProjectSnapshot } from '../project/working/layout.ts';

export interface DatasetRequest {
  project: ProjectSnapshot;
  datasetId: string;
}

export function withDataset<T>({ project, datasetId }: DatasetRequest, body: (dataset: Dataset) => T): T {
  const reader = new ProjectReader(project);
  try {
    return body(reader.dataset(datasetId));
  } finally {
    reader.close();
  }
}
