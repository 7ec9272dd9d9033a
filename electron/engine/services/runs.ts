import { fieldsOf } from '../../common/descriptors/fields.ts';
import { descriptorNamed } from '../../common/descriptors/index.ts';
import type { RunRecord } from '../../common/run.ts';
import { runIn } from '../project/contents.ts';
import { Throttle } from '../throttle.ts';
import { WINDOW_UPDATE_MS } from './project-feed.ts';
import type { Service } from './service.ts';

function filesNamedBy({ analysis, parameters }: RunRecord): string[] {
  return fieldsOf(descriptorNamed(analysis))
    .map(({ name, refersTo }) => refersTo === 'file' && parameters[name])
    .filter((value) => typeof value === 'string');
}

export const runsService: Service<'runs'> = ({ engine, emit, dialogs, mayRead }) => {
  const throttle = new Throttle(WINDOW_UPDATE_MS);
  engine.runs.onLive((live) => throttle.request(() => emit('live', live)));
  return {
    live: () => engine.runs.live,
    chooseFile: async ({ title }) => (await dialogs.open({ title }))[0] ?? null,
    start: async (requests) => (await engine.runs.startGradually(requests)).map(({ id }) => id),
    cancel: ({ ids }) => engine.runs.cancel(ids),
    async resume({ id, choice }) {
      for (const file of filesNamedBy(runIn(engine.project.contents, id))) if (!(await mayRead(file))) return;
      engine.runs.resume(id, choice);
    },
  };
};
