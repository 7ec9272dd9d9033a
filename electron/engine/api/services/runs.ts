import path from 'node:path';
import { fileParameters } from '../../project/passed-on.ts';
import { runIn } from '../../project/contents.ts';
import { checkpointFolder } from '../../project/working/layout.ts';
import { hasCheckpoint } from '../../runs/checkpoints.ts';
import { Throttle } from '../../runs/throttle.ts';
import { WINDOW_UPDATE_MS } from './project-feed.ts';
import type { Service } from './service.ts';

export const runsService: Service<'runs'> = ({ engine, emit, dialogs, mayRead }) => {
  const throttle = new Throttle(WINDOW_UPDATE_MS);
  engine.runs.onLive((live) => throttle.request(() => emit('live', live)));
  return {
    live: () => engine.runs.live,
    chooseFile: async ({ title }) => (await dialogs.open({ title }))[0] ?? null,
    start: async (requests) => (await engine.runs.startGradually(requests)).map(({ id }) => id),
    cancel: ({ ids }) => engine.runs.cancel(ids),
    async resume({ id, choice }) {
      const { project } = engine;
      for (const [key, file] of fileParameters(runIn(project.contents, id))) {
        if (path.isAbsolute(file) || hasCheckpoint(checkpointFolder(project.folder, id))) {
          if (await mayRead(file)) continue;
          return;
        }
        // A saved project keeps only the file's name.
        const [found] = await dialogs.open({ title: `Find ${file}, which this run starts from` });
        if (found === undefined) return;
        project.updateRun(id, { parameters: { ...runIn(project.contents, id).parameters, [key]: found } });
      }
      engine.runs.resume(id, choice);
    },
  };
};
