import type { FactorError } from '../../../common/datasets/matrix-picture.ts';
import type { Service } from './service.ts';

export const matrixService: Service<'matrix'> = ({ engine, inProject }) => {
  // A finished run never changes, so its errors are found once.
  const errors = new Map<string, FactorError[]>();
  return {
    facts: (input) => engine.perform('queries', 'matrix.facts', inProject(input)),
    heatMap: (input) => engine.perform('queries', 'matrix.heatMap', inProject(input)),
    async factorErrors({ runId }, monitor) {
      if (!errors.has(runId)) {
        const request = inProject({ runId });
        errors.set(runId, await engine.perform('queries', 'matrix.factorErrors', request, monitor));
      }
      return errors.get(runId)!;
    },
  };
};
