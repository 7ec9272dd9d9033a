// The parts of a blend share its split.
import type { DatasetRecord } from '../../../common/dataset.ts';
import { parseParameters, withDefaultsFor } from '../../../common/parameters/descriptor.ts';
import type { ModelSpec } from '../../spec.ts';
import type { Settings } from '../search-space.ts';
import { holdOutParameters, listParameters } from '../split/parameters.ts';
import type { SplitChoice } from '../split/views.ts';

export const sharedParameters = [...holdOutParameters, ...Object.keys(listParameters)];

/** With no validation rows, which are the search's to choose. */
export function holdOutOf(parameters: Settings): SplitChoice {
  const shared = Object.entries(parameters).filter(([name]) => sharedParameters.includes(name));
  const hasTestFile = parameters.testDataset !== undefined;
  return {
    ...(Object.fromEntries(shared) as SplitChoice),
    validationFraction: 0,
    ...(hasTestFile && { split: 'random' }),
  };
}

/** `holdOut` says how the rows are split, and each model takes as much of it as it has parameters for. */
export function parametersFor(
  spec: ModelSpec,
  dataset: DatasetRecord,
  settings: Settings,
  holdOut: Settings,
): Settings {
  const shared = Object.entries(holdOut).filter(([name]) => name in spec.parameters.shape);
  return parseParameters(
    spec,
    withDefaultsFor(spec, dataset, { ...settings, ...Object.fromEntries(shared) }),
  );
}
