export const RPC_CHANNEL = 'weft:rpc';
/** Only the preload sends on this one, and only the paths of real files that were dropped on the window. */
export const DROP_CHANNEL = 'weft:drop';
/** Only the main process sends on this one: a port, whose other end is an engine worker that wants WebGPU. */
export const GPU_CHANNEL = 'weft:gpu';

/** All that the preload gives the page, as `window.weft`. */
export interface Bridge {
  post(message: unknown): void;
  /**
   * Each message comes alone in a Set, which the context bridge clones whole. A plain object would be copied a
   * property at a time, many times more slowly. Returns the function that unsubscribes.
   */
  listen(listener: (envelope: Set<unknown>) => void): () => void;
}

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
