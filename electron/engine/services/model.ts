import type { Service } from './service.ts';

export const modelService: Service<'model'> = () => ({});
