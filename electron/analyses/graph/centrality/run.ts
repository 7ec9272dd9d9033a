import { InputError } from '../../../common/errors.ts';
import { describer, MOST_RECORDED_SCORES, topScores } from '../pagerank/top-scores.ts';
import { highest } from '../vertices/order.ts';
import { byEigenvector } from './by-eigenvector.ts';
import { byPaths } from './by-paths.ts';
import { isByPaths, type Run } from './spec.ts';

/** Sums depend on their order in the last digits. Without those, vertices that are alike tie, on any device. */
function roundOff(values: Float64Array): void {
  for (let at = 0; at < values.length; at++) {
    if (!(values[at]! > 0)) continue;
    const scale = 10 ** (10 - Math.floor(Math.log10(values[at]!)));
    values[at] = Math.round(values[at]! * scale) / scale;
  }
}

export const run: Run = async (context, parameters) => {
  const { dataset, arrays } = context;
  if (dataset.ids('vertices').length === 0) throw new InputError(`${dataset.record.name} has no vertices.`);
  const { columns, ...found } = await (isByPaths(parameters) ? byPaths : byEigenvector)(context, parameters);
  for (const [name, values] of Object.entries(columns)) {
    roundOff(values);
    arrays.create(name, 'float64', [values.length]).write(0, values);
  }
  const { scores, margins, hubs } = { margins: undefined, hubs: undefined, ...columns };
  const listed = Math.min(parameters.top, MOST_RECORDED_SCORES);
  const describe = describer(dataset);
  return {
    notices: [],
    ...found,
    directed: parameters.directed && dataset.record.directed !== false,
    scores: highest(scores, listed).map((code) => ({
      ...describe(code),
      score: scores[code]!,
      ...(margins && { margin: margins[code] }),
    })),
    ...(hubs && { hubs: topScores(dataset, hubs, listed) }),
  };
};
