import type { CliArea } from '../area.ts';

export const matchingArea: CliArea = {};
