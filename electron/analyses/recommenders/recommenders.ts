// The models of the catalogue, for the screens and commands that serve them all.
import type { RunRecord } from '../../common/run.ts';
import type { ModelSpec } from '../spec.ts';
import { specOf, specs } from '../specs.ts';
import type { RecommenderTask, ModelTraits } from './traits.ts';

type Run = Pick<RunRecord, 'analysis'>;

/** Those whose runs can be asked for lists. */
export const modelSpecs = specs.filter((spec): spec is ModelSpec => !!spec.model && !spec.model.isOutside);

/** Empty for a run of any other analysis. */
export function traitsOf(run: Run): Partial<ModelTraits> {
  return specOf(run)?.model ?? {};
}

export function taskOf(run: Run): RecommenderTask | undefined {
  return traitsOf(run).task;
}

export function hasModel(run: RunRecord): boolean {
  return run.status === 'done' && taskOf(run) !== undefined && !traitsOf(run).isOutside;
}
