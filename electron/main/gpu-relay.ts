// A port to the page cannot be handed to a worker thread, so this thread passes the messages on, unread.
import { MessageChannelMain, type WebContents } from 'electron';
import type { MessagePort } from 'node:worker_threads';
import { GPU_CHANNEL } from '../common/bridge.ts';
import { PAGE_URL } from './page.ts';

/** Returns what joins a worker's port to a new Web Worker of the page. Either end's going closes the other. */
export function relayToPage(contents: WebContents): (port: MessagePort) => void {
  const waiting: MessagePort[] = [];
  const joined = new Set<MessagePort>();
  let loaded = false;

  function join(port: MessagePort): void {
    const { port1: near, port2: far } = new MessageChannelMain();
    joined.add(port);
    near.on('message', ({ data }) => port.postMessage(data));
    near.on('close', () => port.close());
    port.on('message', (message: unknown) => near.postMessage(message));
    port.on('close', () => {
      joined.delete(port);
      near.close();
    });
    near.start();
    contents.postMessage(GPU_CHANNEL, null, [far]);
  }

  function pageGone(): void {
    loaded = false;
    for (const port of joined) port.close();
  }

  contents.on('did-navigate', pageGone);
  contents.on('render-process-gone', pageGone);
  contents.on('destroyed', pageGone);
  contents.on('did-finish-load', () => {
    loaded = contents.getURL() === PAGE_URL;
    if (loaded) waiting.splice(0).forEach(join);
  });

  return (port) => (loaded ? join(port) : void waiting.push(port));
}
