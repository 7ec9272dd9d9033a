import { countEach, lookUp, placesOf, tally } from '../vertices/tally.ts';
import type { Run } from './spec.ts';

/** Numbers the components from 1, the largest first. */
export const run: Run = async (context, { strong }) => {
  const { dataset, views, arrays } = context;
  context.report({ stage: 'Finding components' });
  const graph = views.incomingArcs(dataset, { directed: strong, weighted: false });
  const lowest = views.components(graph, strong ? 'strong' : 'weak');
  const sizes = countEach(lowest);
  const columns = {
    component: lookUp(placesOf(sizes, 'descending'), lowest, 1),
    'component-size': lookUp(sizes, lowest),
  };
  for (const [name, values] of Object.entries(columns))
    arrays.create(name, 'int32', [values.length]).write(0, values);
  const componentSizes = tally(countEach(sizes))
    .filter(([size]) => size > 0)
    .map(([size, components]) => ({ size, components }))
    .reverse();
  return {
    components: componentSizes.reduce((sum, { components }) => sum + components, 0),
    largestComponent: componentSizes[0]?.size ?? 0,
    componentSizes,
  };
};
