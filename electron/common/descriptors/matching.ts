import type { Descriptor } from './descriptor.ts';

export const matchingDescriptors: Descriptor[] = [];
