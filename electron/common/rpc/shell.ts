import { z } from 'zod';
import type { Availability } from '../backend/device.ts';
import type { Progress } from '../progress.ts';
import type { ProjectDelta } from '../project/delta.ts';
import { call, job, type Calls, type Outcome } from './call.ts';

export type PlainCommandName =
  | 'new'
  | 'open'
  | 'open-data'
  | 'open-sample'
  | 'add-location'
  | 'save'
  | 'save-as'
  | 'undo'
  | 'redo'
  | 'export'
  | 'new-run'
  | 'cancel-run';

/** What the menu, a drop or the command line asks the window to do. */
export type Command =
  | { name: PlainCommandName }
  /** From the recent list, or a `.weft` file that was dropped or named on the command line. */
  | { name: 'open-project'; path: string }
  /** Any other files that were dropped or named. */
  | { name: 'open-files'; paths: string[] };

export const shellCalls = {
  /** The window is listening: the whole project follows as a delta, then any commands that were waiting. */
  ready: call(z.void()).returns(),
  devices: call(z.void()).returns<Availability[]>(),
  cancelJob: call(z.object({ id: z.int() })).returns(),
  /** Adds the sample datasets that the project lacks, and returns the ids of them all. */
  addSamples: job('Making the samples', z.void()).returns<string[]>(),
} satisfies Calls;

export interface ShellEvents {
  projectChanged: ProjectDelta;
  command: Command;
  jobProgress: { id: number; progress: Progress };
  jobEnded: { id: number; outcome: Outcome };
}
