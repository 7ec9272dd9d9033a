import { vertexMeasures } from '../pagerank/spec.ts';
import { defineAnalysis, type RunContext } from '../../analysis.ts';
import { measureClustering } from './clustering.ts';
import { orderBy } from '../vertices/order.ts';

/** How often each value occurs, the least first. */
function tally(values: Int32Array): [value: number, count: number][] {
  const counts = new Int32Array(values.reduce((most, value) => Math.max(most, value), 0) + 1);
  for (const value of values) counts[value]!++;
  const found: [number, number][] = [];
  counts.forEach((count, value) => count > 0 && found.push([value, count]));
  return found;
}

/** Numbers the components from 1, the largest first, and returns their sizes. */
function saveComponents({ dataset, views, arrays }: RunContext, strong: boolean): Int32Array {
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
  return bySize.map((vertex) => sizes[vertex]!);
}

export const measureVertices = defineAnalysis(vertexMeasures, async (context, { strong, clustering }) => {
  const { dataset, views, arrays } = context;
  context.report({ stage: 'Finding components' });
  const sizes = saveComponents(context, strong);

  context.report({ stage: 'Finding core numbers' });
  const cores = views.coreNumbers(views.simpleGraph(dataset));
  arrays.create('core', 'int32', [cores.length]).write(0, cores);
  const coreNumbers = tally(cores).map(([core, vertices]) => ({ core, vertices }));

  return {
    components: sizes.length,
    largestComponent: sizes[0] ?? 0,
    largestCore: coreNumbers.at(-1)?.core ?? 0,
    ...(clustering && (await measureClustering(context))),
    componentSizes: tally(sizes)
      .map(([size, components]) => ({ size, components }))
      .reverse(),
    coreNumbers,
  };
});
