import { openProject, type OpenRequest } from '../project/open-project.ts';
import { saveProject, type SaveRequest } from '../project/save-project.ts';
import type { Tasks } from './task.ts';

export const projectTasks = {
  open: (request: OpenRequest, { monitor }) => openProject(request, monitor),
  save: (request: SaveRequest, { monitor }) => saveProject(request, monitor),
} satisfies Tasks;
