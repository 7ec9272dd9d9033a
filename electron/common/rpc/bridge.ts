export const RPC_CHANNEL = 'weft:rpc';
/** Only the preload sends on this one, and only the paths of real files that were dropped on the window. */
export const DROP_CHANNEL = 'weft:drop';

/** All that the preload gives the page, as `window.weft`. */
export interface Bridge {
  post(message: unknown): void;
  listen(listener: (message: unknown) => void): void;
}
