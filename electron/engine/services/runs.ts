import { Throttle } from '../throttle.ts';
import { WINDOW_UPDATE_MS } from './project-feed.ts';
import type { Service } from './service.ts';

export const runsService: Service<'runs'> = ({ engine, emit, dialogs }) => {
  const throttle = new Throttle(WINDOW_UPDATE_MS);
  engine.runs.onLive((live) => throttle.request(() => emit('live', live)));
  return {
    live: () => engine.runs.live,
    chooseFile: async ({ title }) => (await dialogs.open({ title }))[0] ?? null,
    start: (requests) => engine.runs.start(requests).map(({ id }) => id),
    cancel: ({ ids }) => engine.runs.cancel(ids),
    resume: ({ id, choice }) => engine.runs.resume(id, choice),
  };
};
