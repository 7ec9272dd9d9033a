import type { DatasetRecord } from '../../common/dataset.ts';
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
} satisfies Tasks;
