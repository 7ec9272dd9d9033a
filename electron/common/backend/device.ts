import { z } from 'zod';

export const backendNameSchema = z.enum(['cuda', 'webgpu', 'cpu', 'spark']);
export type BackendName = z.infer<typeof backendNameSchema>;

export const backendChoiceSchema = z.object({
  backend: z.enum(['auto', ...backendNameSchema.options]).default('auto'),
  /** Host threads; all the processor's by default. */
  threads: z.int().min(1).max(1024).optional(),
  /** Which GPU, numbered from 0. */
  gpu: z.int().min(0).optional(),
});
export type BackendChoice = z.infer<typeof backendChoiceSchema>;

export interface Availability {
  name: BackendName;
  available: boolean;
  /** Why it cannot be used; null when it can. */
  reason: string | null;
  /** The card or the processor; null when it cannot be used. */
  device: string | null;
  /** An adapter that computes on the CPU. `auto` passes it over. */
  software?: boolean;
}

/** What a run used, and why `auto` did not take something faster. */
export const backendUseSchema = z.object({
  name: backendNameSchema,
  device: z.string(),
  passedOver: z.array(z.object({ name: backendNameSchema, reason: z.string() })),
  /** The steps that a WebGPU run did on the processor. */
  leftToCpu: z.array(z.string()).optional(),
  /** How Spark read the input, and where it departs from a local run. */
  notes: z.array(z.string()).optional(),
});
export type BackendUse = z.infer<typeof backendUseSchema>;
