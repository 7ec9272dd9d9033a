import { z } from 'zod';
import { call, type Calls } from './call.ts';

export const exportCalls = {
  /** Asks where to save the picture. Returns its path, or null if the user backs out. */
  saveChart: call(
    z.object({ name: z.string(), format: z.enum(['png', 'svg']), bytes: z.instanceof(Uint8Array) }),
  ).returns<string | null>(),
} satisfies Calls;

export type ExportEvents = Record<never, never>;
