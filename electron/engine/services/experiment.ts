import type { Service } from './service.ts';

export const experimentService: Service<'experiment'> = () => ({});
