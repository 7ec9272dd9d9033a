import type { Service } from './service.ts';

export const experimentService: Service<'experiment'> = ({ engine, inProject }) => ({
  advice: ({ datasetId }, monitor) =>
    engine.perform('queries', 'experiment.advice', inProject({ datasetId }), monitor),
  waiting: () => [...engine.runs.waiting],
});
