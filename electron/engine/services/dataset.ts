import type { Service } from './service.ts';

export const datasetService: Service<'dataset'> = () => ({});
