import type { Service } from './service.ts';

export const importService: Service<'import'> = () => ({});
