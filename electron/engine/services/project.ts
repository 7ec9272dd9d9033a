import type { Service } from './service.ts';

export const projectService: Service<'project'> = () => ({});
