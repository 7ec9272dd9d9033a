import type { DatasetRecord } from '../../../common/dataset.ts';
import { openProject, type OpenRequest } from '../../project/file/open-project.ts';
import { saveProject, type SaveRequest } from '../../project/file/save-project.ts';
import { findTwin } from '../../project/find-twin.ts';
import type { ProjectSnapshot } from '../../project/working/layout.ts';
import { mendWorkingCopy, type MendRequest } from '../../project/working/mend.ts';
import type { Tasks } from './task.ts';

export const projectTasks = {
  open: (request: OpenRequest, { monitor }) => openProject(request, monitor),
  save: (request: SaveRequest, { monitor }) => saveProject(request, monitor),
  mend: (request: MendRequest, { monitor }) => mendWorkingCopy(request, monitor),
  findTwin: ({ project, record }: { project: ProjectSnapshot; record: DatasetRecord }, { monitor }) =>
    findTwin(project, record, monitor.cancel),
} satisfies Tasks;
