import type { CliArea } from '../area.ts';

export const countingArea: CliArea = {};
