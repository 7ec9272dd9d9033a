import { z } from 'zod';
import { backendChoiceSchema } from './backend/device.ts';

/** What the app remembers apart from any project. Give every path the schema `chosenPath`. */
export const settingsSchema = z.object({
  /** What new runs ask for. */
  choice: backendChoiceSchema,
  /** On Linux, starts Chromium with what it needs to offer a graphics card to WebGPU. */
  vulkan: z.boolean().optional(),
  /** Left out, the window follows the system. */
  theme: z.enum(['system', 'light', 'dark']).optional(),
});
export type Settings = z.infer<typeof settingsSchema>;

export const defaultSettings: Settings = { choice: { backend: 'auto' } };
