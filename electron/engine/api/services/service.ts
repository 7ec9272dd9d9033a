import type { z } from 'zod';
import type { Monitor } from '../../../common/progress.ts';
import type { Call, OutputOf } from '../../../common/rpc/call.ts';
import type { Area, Contract, Events } from '../../../common/rpc/contract.ts';
import type { Engine } from '../engine.ts';
import type { ProjectSnapshot } from '../../project/working/layout.ts';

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

/** What the title bar and the menu say of the project. */
export interface DocumentState {
  name: string;
  edited: boolean;
  /** Recent projects, newest first. The window may send these paths in calls. */
  recent: string[];
}

/** What services need of the program around them. */
export interface Desktop {
  dialogs: Dialogs;
  /** For settings and recent files. */
  userDataFolder: string;
  /** Where working folders go. */
  workingRoot: string;
  showDocument(state: DocumentState): void;
}

export interface ServiceContext<A extends Area> extends Desktop {
  engine: Engine;
  /** Adds what a task needs to read the open project. */
  inProject<Input>(input: Input): Input & { project: ProjectSnapshot };
  /** For a file that only the project names. Asks the user, unless they have chosen it. */
  mayRead(file: string): Promise<boolean>;
  emit<Name extends keyof Events[A] & string>(name: Name, payload: Events[A][Name]): void;
  /** Asked before the window closes; false keeps it open. After true, the work stops and the project is closed. */
  beforeClose(ask: () => Promise<boolean>): void;
}

type Handler<C> = C extends Call
  ? (input: z.output<C['input']>, monitor: Monitor) => OutputOf<C> | Promise<OutputOf<C>>
  : never;

export type Handlers<A extends Area> = { [Name in keyof Contract[A]]: Handler<Contract[A][Name]> };

/** Answers an area's calls on the engine's thread, and hands any real work to `engine.perform`. */
export type Service<A extends Area> = (context: ServiceContext<A>) => Handlers<A>;
