import { InputError } from '../common/errors.ts';
import { parseParameters, refuseObstacle } from '../common/parameters/descriptor.ts';
import type { RunRecord } from '../common/run.ts';
import type { HeadStart, RunContext } from './analysis.ts';
import * as catalogue from './catalogue.ts';
import { bestOf } from './recommenders/best/spec.ts';
import { blendOf } from './recommenders/blend/spec.ts';
import type { AnalysisSpec, ModelSpec } from './spec.ts';

const LAST = 1000;

function inOrder(some: AnalysisSpec[]): AnalysisSpec[] {
  return some.sort((a, b) => (a.order ?? LAST) - (b.order ?? LAST));
}

const listed = inOrder(Object.values<AnalysisSpec>(catalogue));
const models = listed.filter((spec): spec is ModelSpec => !!spec.model && !spec.model.isOutside);
/** These are made of the catalogue's models, and so cannot be in it. */
const composed = [bestOf(models), blendOf(models)];

/** Each with the exact types of its name, its parameters and its result. */
export type AnySpec = (typeof catalogue)[keyof typeof catalogue] | (typeof composed)[number];

export const specs: readonly AnalysisSpec[] = inOrder([...listed, ...composed]);

/** Undefined for a run that a later version of Weft made. */
export function specOf(run: Pick<RunRecord, 'analysis'> & Partial<RunRecord>): AnalysisSpec | undefined {
  const spec = specs.find(({ name }) => name === run.analysis);
  return spec?.forRun?.(run) ?? spec;
}

export function specNamed(analysis: string): AnalysisSpec {
  const found = specOf({ analysis });
  if (!found) throw new InputError(`There is no analysis called "${analysis}".`);
  return found;
}

/** None for parameters that the run itself will refuse. */
export function headStartOf({ analysis, parameters }: RunRecord): HeadStart | undefined {
  const spec = specOf({ analysis });
  const parsed = spec?.headStart && spec.parameters.safeParse(parameters).data;
  return parsed && spec.headStart!(parsed);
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
