import type { Descriptor } from './descriptor.ts';

export const countingDescriptors: Descriptor[] = [];
