import { shellQuote } from '../command-line.ts';

export const LONGEST_NAME = 200;
export const LONGEST_NOTE = 100_000;
/** The stage that a save reports while another program holds the file. */
export const WAITING_FOR_LOCK = 'Waiting for another save of this file';

export interface ProjectState {
  /** The name of its working folder, which tells it from the project that was open before. */
  key: string;
  name: string;
  /** Null until it is first saved. */
  file: string | null;
  dirty: boolean;
  /** What Undo and Redo would do; null when there is nothing. */
  undo: string | null;
  redo: string | null;
  /** Why the latest changes would not survive a crash. */
  recoveryProblem: string | null;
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

export function resumeCommand(file: string, ...flags: string[]): string {
  return ['weft', 'resume', file, ...flags].map(shellQuote).join(' ');
}
