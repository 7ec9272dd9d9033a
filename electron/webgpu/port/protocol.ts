// What an engine worker and the Web Worker that holds its device say to each other. One port is one device.
import { z } from 'zod';
import { failureSchema } from '../../common/errors.ts';
import type { GpuOptions } from '../device-kernels.ts';

/** A call of one of the DeviceKernels, or `recover`, which ends the skipping that follows a failure. */
export interface Command {
  name: string;
  args: unknown[];
  /** The first argument gets an `onProgress`. */
  reports?: boolean;
}

export type ToDevice =
  | { type: 'open'; options: GpuOptions }
  /** Done in order, and answered once: with the first failure, or else the last command's result. */
  | { type: 'batch'; ticket: number; commands: Command[] }
  /** Overtakes the batches. It stops what follows the `watch` command of this number, up to the next. */
  | { type: 'cancel'; watch: number };

/** The page is not trusted, so the engine reads nothing from it but this. */
export const fromDeviceSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('progress'), ticket: z.int(), values: z.array(z.unknown()).max(2) }),
  z.object({ type: z.literal('done'), ticket: z.int(), value: z.unknown().optional() }),
  z.object({ type: z.literal('failed'), ticket: z.int(), failure: failureSchema }),
]);
export type FromDevice = z.infer<typeof fromDeviceSchema>;

export const OPEN_TICKET = 0;

/** The answer to `open`. */
export const openedSchema = z.object({
  facts: z.looseObject({
    device: z.string().max(200),
    software: z.boolean(),
    f16: z.boolean(),
    bindingBytes: z.int().positive(),
    storageBuffers: z.int().positive(),
    workgroupBytes: z.int().positive(),
    workgroupThreads: z.int().positive(),
  }),
  // A `then` would make the backend pass for a promise.
  operations: z.array(z.string().regex(/^(?!then$)[a-z][A-Za-z\d]*$/)).max(200),
});
