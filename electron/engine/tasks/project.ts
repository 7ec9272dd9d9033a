import type { DatasetRecord } from '../../common/dataset.ts';
import { AmbiguousInput } from '../../common/import-options.ts';
import { importFile, type ImportRequest } from '../import/import-file.ts';
import { findTwin } from '../project/find-twin.ts';
import type { ProjectSnapshot } from '../project/layout.ts';
import { openProject, type OpenRequest } from '../project/open-project.ts';
import { saveProject, type SaveRequest } from '../project/save-project.ts';
import type { Tasks } from './task.ts';

export const projectTasks = {
  open: (request: OpenRequest, { monitor }) => openProject(request, monitor),
  save: (request: SaveRequest, { monitor }) => saveProject(request, monitor),
  findTwin: ({ project, record }: { project: ProjectSnapshot; record: DatasetRecord }, { monitor }) =>
    findTwin(project, record, monitor.cancel),
  importFile: (request: ImportRequest, { monitor }) =>
    importFile(request, monitor).then(
      (record) => ({ record }),
      (error: unknown) =>
        error instanceof AmbiguousInput ? { question: error.question } : Promise.reject(error),
    ),
} satisfies Tasks;
