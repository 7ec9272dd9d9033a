import { orderBy } from '../vertices/order.ts';
import { tally } from '../vertices/tally.ts';
import type { Run } from './spec.ts';

/** Numbers the components from 1, the largest first. */
export const run: Run = async (context, { strong }) => {
  const { dataset, views, arrays } = context;
  context.report({ stage: 'Finding components' });
  const graph = views.incomingArcs(dataset, { directed: strong, weighted: false });
  const lowest = views.components(graph, strong ? 'strong' : 'weak');
  const sizes = new Int32Array(lowest.length);
  for (const vertex of lowest) sizes[vertex]!++;
  const bySize = orderBy(sizes, 'descending').filter((vertex) => sizes[vertex]! > 0);
  const numbers = new Int32Array(lowest.length);
  bySize.forEach((vertex, at) => (numbers[vertex] = at + 1));
  for (const [name, values] of Object.entries({ component: numbers, 'component-size': sizes }))
    arrays.create(name, 'int32', [lowest.length]).write(
      0,
      lowest.map((vertex) => values[vertex]!),
    );
  return {
    components: bySize.length,
    largestComponent: sizes[bySize[0]!] ?? 0,
    componentSizes: tally(bySize.map((vertex) => sizes[vertex]!))
      .map(([size, components]) => ({ size, components }))
      .reverse(),
  };
};
