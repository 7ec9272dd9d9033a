// The window's own calls are a thin layer over the engine's: they ask the user something, and then make those.
import type { z } from 'zod';
import type { Command } from '../../common/bridge.ts';
import type { Outcome } from '../../common/errors.ts';
import type { Monitor, Progress } from '../../common/progress.ts';
import type { ProjectDelta } from '../../common/project/delta.ts';
import type { ProjectState } from '../../common/project/state.ts';
import type { LiveRun } from '../../common/run.ts';
import type { Api } from '../../engine/api/api.ts';
import type { Call } from '../../engine/api/call.ts';
import type { SettingsStore } from './settings-store.ts';

export interface FileDialogOptions {
  title: string;
  defaultPath?: string;
  filters?: { name: string; extensions: string[] }[];
}

export interface MessageOptions {
  type: 'info' | 'question' | 'warning' | 'error';
  message: string;
  detail?: string;
  /** The first is the default. */
  buttons: string[];
  /** The button that Escape stands for. */
  cancelId?: number;
}

/** The system's own dialogs. */
export interface Dialogs {
  /** Empty if the user backs out. The window may send these paths back in later calls. */
  open(options: FileDialogOptions & { multiple?: boolean }): Promise<string[]>;
  save(options: FileDialogOptions): Promise<string | undefined>;
  /** Returns the position of the button pressed. */
  message(options: MessageOptions): Promise<number>;
}

/** Asks with Cancel as the default, and one other button. */
export async function agrees(
  dialogs: Dialogs,
  button: string,
  question: Omit<MessageOptions, 'buttons'>,
): Promise<boolean> {
  return (await dialogs.message({ ...question, buttons: ['Cancel', button], cancelId: 0 })) === 1;
}

/** What the title bar and the menu say of the project. */
export interface DocumentState {
  name: string;
  edited: boolean;
  /** Recent projects, newest first. The window may send these paths in calls. */
  recent: string[];
}

/** What the window's calls need of the program around them. */
export interface Desktop {
  dialogs: Dialogs;
  /** For settings and recent files. */
  userDataFolder: string;
  showDocument(state: DocumentState): void;
}

/** `recent` is newest first. */
export type WindowState = ProjectState & { recent: string[] };

/** All that the page may be told, with each event's payload. On the wire, one is named `area.name`. */
export interface Events {
  project: { state: WindowState };
  runs: { live: LiveRun | null };
  shell: {
    projectChanged: ProjectDelta;
    command: Command;
    jobProgress: { id: number; progress: Progress };
    jobEnded: { id: number; outcome: Outcome };
  };
}

export type Emit = <Area extends keyof Events, Name extends keyof Events[Area] & string>(
  area: Area,
  name: Name,
  payload: Events[Area][Name],
) => void;

export interface Desk extends Desktop {
  api: Api;
  settings: SettingsStore;
  emit: Emit;
  /** For a file that only the project names. Asks the user, unless they have chosen it. */
  mayRead(file: string): Promise<boolean>;
}

type Answer<Schema extends z.ZodType, Output> = (
  input: z.output<Schema>,
  monitor: Monitor,
) => Output | Promise<Output>;

export function deskCall<Schema extends z.ZodType, Output>(
  input: Schema,
  answer: Answer<Schema, Output>,
): Call<Schema, Output> {
  return { input, answer };
}

export function deskJob<Schema extends z.ZodType, Output>(
  jobTitle: string,
  input: Schema,
  answer: Answer<Schema, Output>,
): Call<Schema, Output> {
  return { input, answer, jobTitle };
}
