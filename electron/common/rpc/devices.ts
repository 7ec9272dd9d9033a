import { z } from 'zod';
import { backendChoiceSchema } from '../backend/device.ts';
import { settingsSchema, type Settings } from '../settings.ts';
import { call, job, type Calls } from './call.ts';

/** What a backend gets through in a second. */
export interface Speeds {
  /** In one half of an ALS iteration. */
  ratings: number;
  /** While counting triangles. */
  edges: number;
  /** From the host to the device. */
  bytes: number;
}

export const devicesCalls = {
  settings: call(z.void()).returns<Settings>(),
  /** Replaces the settings that are given. */
  changeSettings: call(settingsSchema.partial()).returns(),
  speedTest: job('Testing the speed', backendChoiceSchema).returns<Speeds>(),
} satisfies Calls;

export type DevicesEvents = Record<never, never>;
