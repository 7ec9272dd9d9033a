import type { ProjectContents } from '../../common/manifest.ts';
import { diffProject } from '../../common/project-delta.ts';
import { addSamples } from '../generate/add-samples.ts';
import type { Project } from '../project/project.ts';
import type { Jobs } from './jobs.ts';
import type { Handlers, ServiceContext } from './service.ts';

export function shellService(
  { engine, emit }: ServiceContext<'shell'>,
  jobs: Jobs,
  onReady: () => void,
): Handlers<'shell'> {
  let sent: { project: Project; contents: ProjectContents } | undefined;

  function sendChanges(): void {
    const { project } = engine;
    const before = sent?.project === project ? sent.contents : undefined;
    if (before === project.contents) return;
    sent = { project, contents: project.contents };
    emit('projectChanged', diffProject(before, project.contents));
  }

  // A burst of changes goes as one delta, and still ahead of the answer to the call that made them.
  engine.onProjectChange(() => queueMicrotask(sendChanges));

  return {
    ready() {
      sent = undefined;
      sendChanges();
      onReady();
    },
    devices: () => engine.perform('queries', 'shell.devices', undefined),
    cancelJob: ({ id }) => jobs.cancel(id),
    addSamples: async (_, monitor) => (await addSamples(engine, monitor)).map(({ id }) => id),
  };
}
