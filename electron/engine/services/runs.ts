import type { Service } from './service.ts';

export const runsService: Service<'runs'> = ({ engine, emit }) => {
  engine.runs.onLive((live) => emit('live', live));
  return {
    live: () => engine.runs.live,
    start: (requests) => engine.runs.start(requests).map(({ id }) => id),
    cancel: ({ ids }) => engine.runs.cancel(ids),
    resume: ({ id, choice }) => engine.runs.resume(id, choice),
  };
};
