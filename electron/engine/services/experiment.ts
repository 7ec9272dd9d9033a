import type { Service } from './service.ts';

export const experimentService: Service<'experiment'> = ({ engine }) => ({
  advice: ({ datasetId }, monitor) =>
    engine.perform(
      'queries',
      'experiment.advice',
      { project: engine.project.snapshot(), datasetId },
      monitor,
    ),
  waiting: () => [...engine.runs.waiting],
});
