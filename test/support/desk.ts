// The window's engine and calls, with no window.
import { onTestFinished, vi } from 'vitest';
import { Engine } from '../../electron/engine/api/engine.ts';
import { Project } from '../../electron/engine/project/project.ts';
import { Dispatcher } from '../../electron/main/desk/dispatcher.ts';
import { apiOf } from '../../electron/engine/api/api.ts';

/** `job(name, input)` resolves to `{ value }` or `{ failure }`. A message box gets its first button by default. */
export function openDesk(workingRoot) {
  const engine = new Engine(Project.create(workingRoot), { oneWorker: true });
  onTestFinished(() => engine.close());
  const dialogs = { message: vi.fn(async () => 0), open: vi.fn(), save: vi.fn() };
  const outcomes = new Map();
  const desktop = { dialogs, userDataFolder: workingRoot, showDocument() {} };
  const dispatcher = new Dispatcher(apiOf(engine), desktop, (name, payload) => {
    if (name === 'shell.jobEnded') outcomes.set(payload.id, payload.outcome);
  });
  const job = async (name, input) => {
    const reply = await dispatcher.handle(name, input);
    if (!reply.jobTitle || reply.failure) return reply;
    return vi.waitUntil(() => outcomes.get(reply.value), { timeout: 60_000, interval: 5 });
  };
  const abandoned = async () => (await dispatcher.handle('project.abandoned')).value;
  return { engine, dispatcher, dialogs, job, abandoned };
}
