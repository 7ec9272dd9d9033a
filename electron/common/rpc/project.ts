import { z } from 'zod';
import { recordIdSchema } from '../project/record-id.ts';
import { call, chosenPath, job, type Calls } from './call.ts';

export const LONGEST_NAME = 200;
export const LONGEST_NOTE = 100_000;

export interface ProjectState {
  name: string;
  /** Null until it is first saved. */
  file: string | null;
  dirty: boolean;
  /** What Undo and Redo would do; null when there is nothing. */
  undo: string | null;
  redo: string | null;
  /** Why the latest changes would not survive a crash. */
  recoveryProblem: string | null;
  /** Newest first. */
  recent: string[];
}

/** Unsaved work that a crashed or killed process left. */
export interface AbandonedWork {
  /** The name of its working folder. */
  key: string;
  /** Null when it was never saved. */
  file: string | null;
  changedAt: string;
  datasets: string[];
  finishedRuns: number;
  interruptedRuns: number;
}

/** `merged` says that another program had saved in the file too, and that its work is now in the project. */
export type Saved = { file: string; merged: boolean };

const work = z.object({ key: z.string() });

/** Those that replace the project first ask about unsaved changes, and return false if the user backs out. */
export const projectCalls = {
  state: call(z.void()).returns<ProjectState>(),
  create: job('New project', z.void()).returns<boolean>(),
  /** Asks for a file when none is given. */
  open: job('Opening', z.object({ path: chosenPath.optional() })).returns<boolean>(),
  /** Null if the user backs out. */
  save: job('Saving', z.object({ as: z.boolean().default(false) })).returns<Saved | null>(),
  rename: call(z.object({ id: recordIdSchema, name: z.string().max(LONGEST_NAME) })).returns(),
  setNote: call(z.object({ id: recordIdSchema, note: z.string().max(LONGEST_NOTE) })).returns(),
  /** Runs, and datasets with their runs, as one step to undo. */
  delete: call(z.object({ ids: z.array(recordIdSchema) })).returns(),
  undo: call(z.void()).returns(),
  redo: call(z.void()).returns(),
  abandoned: call(z.void()).returns<AbandonedWork[]>(),
  recover: job('Recovering', work).returns<boolean>(),
  discard: call(work).returns(),
} satisfies Calls;

export interface ProjectEvents {
  state: ProjectState;
}
