import type { Service } from './service.ts';

export const miningService: Service<'mining'> = () => ({});
