// Says outright what format 1's runs on graphs left to defaults that have since changed.
import type { DatasetRecord } from '../../common/dataset.ts';
import { labelPropagation } from '../../analyses/graph/propagate/spec.ts';
import { NO_LABEL } from '../../analyses/graph/propagate/labels.ts';
import { frequent } from '../../analyses/mining/frequent/spec.ts';
import { match } from '../../analyses/mining/match/spec.ts';
import { defaultLabelAttribute } from '../../common/datasets/label-attributes.ts';
import { COMPARISON } from '../../analyses/mining/pattern/parse.ts';
import type { RunRecord } from '../../common/run.ts';

/** A bare label could then hold a sign such as ">". */
function withSignsQuoted(pattern: string): string {
  return pattern.replace(/"(?:[^"\\]|\\[^])*"|\[\s*([^"\]]+?)\s*\]/g, (text, bare?: string) =>
    bare && COMPARISON.test(bare) ? `["${bare.replaceAll('\\', '\\\\')}"]` : text,
  );
}

export function graphRunOfVersion1(run: RunRecord, dataset: DatasetRecord | undefined): RunRecord {
  if (!dataset || ![match, frequent, labelPropagation].some(({ name }) => name === run.analysis)) return run;
  const parameters = { ...run.parameters };
  // Display names were not passed over.
  const label = defaultLabelAttribute({ ...dataset, nameAttributes: undefined }, 'vertices');
  if (label !== undefined && label !== defaultLabelAttribute(dataset, 'vertices')) parameters.label ??= label;
  if (typeof parameters.pattern === 'string') parameters.pattern = withSignsQuoted(parameters.pattern);
  const spread = labelPropagation.result.safeParse(run.result).data?.labels;
  if (spread?.some((one) => NO_LABEL.test(one.label))) parameters.unknown ??= '';
  return { ...run, parameters };
}
