import { z } from 'zod';

export const backendNameSchema = z.enum(['cuda', 'webgpu', 'cpu', 'spark']);
export type BackendName = z.infer<typeof backendNameSchema>;

export const MOST_DEVICES = 16;

export const backendChoiceSchema = z.object({
  backend: z.enum(['auto', ...backendNameSchema.options]).default('auto'),
  /** Host threads; all the processor's by default. */
  threads: z.int().min(1).max(1024).optional(),
  /** Which GPU, numbered from 0. */
  gpu: z.int().min(0).optional(),
  /** Several GPUs to divide the work among, in place of `gpu`. One that is named twice takes two shares. */
  devices: z.array(z.int().min(0).max(1023)).min(1).max(MOST_DEVICES).optional(),
  /** The most bytes that Weft may allocate on each device. */
  memoryLimit: z.int().min(1).optional(),
});
export type BackendChoice = z.infer<typeof backendChoiceSchema>;

export interface Card {
  name: string;
  memoryBytes: number;
}

export interface Availability {
  name: BackendName;
  available: boolean;
  /** Why it cannot be used; null when it can. */
  reason: string | null;
  /** The card or the processor; null when it cannot be used. */
  device: string | null;
  /** An adapter that computes on the CPU. `auto` passes it over. */
  software?: boolean;
  /** For CUDA, every GPU by its number; for the CPU, the computer's memory. */
  cards?: Card[];
}

/** Made before a run. On the CPU backend, the device's memory is the working arrays, and is part of the host's. */
const memoryEstimateSchema = z.object({
  /** On each device. */
  deviceBytes: z.number(),
  /** What that would be with no data left in host memory. */
  wholeBytes: z.number(),
  hostBytes: z.number(),
  outOfCore: z.boolean(),
});
export type MemoryEstimate = z.infer<typeof memoryEstimateSchema>;

/** What a run used, and why `auto` did not take something faster. */
export const backendUseSchema = z.object({
  name: backendNameSchema,
  device: z.string(),
  passedOver: z.array(z.object({ name: backendNameSchema, reason: z.string() })),
  /** The steps that a WebGPU run did on the processor. */
  leftToCpu: z.array(z.string()).optional(),
  /** How Spark read the input, and where it departs from a local run. */
  notes: z.array(z.string()).optional(),
  estimate: memoryEstimateSchema.optional(),
  /** The most that the run had allocated at once, on each device. */
  peakBytes: z.array(z.number()).optional(),
  /** The same as a GPU's driver counts it, with what its pool rounds up and keeps. */
  reservedBytes: z.array(z.number()).optional(),
});
export type BackendUse = z.infer<typeof backendUseSchema>;

/** What a backend gets through in a second. */
export interface Speeds {
  /** In one half of an ALS iteration. */
  ratings: number;
  /** While counting triangles. */
  edges: number;
  /** From the host to the device. */
  bytes: number;
}
