import { addSamples } from '../../datasets/generate/add-samples.ts';
import type { Jobs } from './jobs.ts';
import type { Handlers, ServiceContext } from './service.ts';

export function shellService(
  { engine }: ServiceContext<'shell'>,
  jobs: Jobs,
  ready: () => void,
): Handlers<'shell'> {
  return {
    ready,
    devices: () => engine.perform('queries', 'shell.devices', engine.spark),
    cancelJob: ({ id }) => jobs.cancel(id),
    addSamples: async (_, monitor) => (await addSamples(engine, monitor)).map(({ id }) => id),
  };
}
