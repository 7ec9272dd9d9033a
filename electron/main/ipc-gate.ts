// The only code that listens to the page.
import { createBirpc } from 'birpc';
import { ipcMain, type IpcMainEvent, type WebContents } from 'electron';
import { z } from 'zod';
import { DROP_CHANNEL, RPC_CHANNEL } from '../common/bridge.ts';
import type { Api } from '../engine/api/api.ts';
import { Dispatcher } from './desk/dispatcher.ts';
import type { Desktop } from './desk/desktop.ts';
import { PAGE_URL } from './page.ts';

/** birpc's request: id, method and arguments. The page is never asked anything, so it sends no answers. */
const requestSchema = z.object({
  t: z.literal('q'),
  i: z.string(),
  m: z.string(),
  a: z.array(z.unknown()).max(1),
});
const dropSchema = z.array(z.string().min(1));

export function openGate(contents: WebContents, api: Api, desktop: Desktop): Dispatcher {
  function listen<T>(channel: string, schema: z.ZodType<T>, listener: (message: T) => void): void {
    ipcMain.on(channel, ({ sender, senderFrame }: IpcMainEvent, message: unknown) => {
      if (sender !== contents || senderFrame !== contents.mainFrame || senderFrame.url !== PAGE_URL) return;
      const parsed = schema.safeParse(message);
      if (parsed.success) listener(parsed.data);
    });
  }

  const rpc = createBirpc<Record<string, (payload: unknown) => void>>(
    {},
    {
      post(message) {
        if (!contents.isDestroyed()) contents.send(RPC_CHANNEL, message);
      },
      on: (receive) => listen(RPC_CHANNEL, requestSchema, receive),
      resolver: (name) => (input: unknown) => dispatcher.handle(name, input),
    },
  );
  const dispatcher: Dispatcher = new Dispatcher(
    api,
    desktop,
    (event, payload) => void rpc.$callEvent(event, payload),
  );
  listen(DROP_CHANNEL, dropSchema, (files) => dispatcher.openFiles(files));
  return dispatcher;
}
