import { InputError } from '../common/errors.ts';
import { parseParameters, refuseObstacle } from '../common/parameters/descriptor.ts';
import type { RunRecord } from '../common/run.ts';
import type { RunContext } from './analysis.ts';
import * as catalogue from './catalogue.ts';
import type { AnalysisSpec } from './spec.ts';

/** Each with the exact types of its name, its parameters and its result. */
export type AnySpec = (typeof catalogue)[keyof typeof catalogue];

const LAST = 1000;

export const specs: readonly AnalysisSpec[] = Object.values<AnalysisSpec>(catalogue).sort(
  (a, b) => (a.order ?? LAST) - (b.order ?? LAST),
);

/** Undefined for a run that a later version of Weft made. */
export function specOf({ analysis }: Pick<RunRecord, 'analysis'>): AnalysisSpec | undefined {
  return specs.find(({ name }) => name === analysis);
}

export function specNamed(analysis: string): AnalysisSpec {
  const found = specOf({ analysis });
  if (!found) throw new InputError(`There is no analysis called "${analysis}".`);
  return found;
}

export async function runAnalysis(
  name: string,
  context: RunContext,
  given: unknown,
): Promise<Record<string, unknown>> {
  const spec = specNamed(name);
  const parameters = parseParameters(spec, given);
  refuseObstacle(spec, context.dataset.record, parameters);
  return (await spec.run()).run(context, parameters);
}
