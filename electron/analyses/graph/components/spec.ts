import { z } from 'zod';
import { countBars, rangeName } from '../../../common/charts/category-bars.ts';
import { formatCount, formatPercent, formatQuantity } from '../../../common/format.ts';
import { partitionOutput, scoreOutput } from '../../../common/graphs/vertex-columns.ts';
import { parameter } from '../../../common/parameters/descriptor.ts';
import { tableOf } from '../../../common/project/result-tables.ts';
import { countMetric, reporting } from '../../experiments/metrics.ts';
import { defineSpec, type Runner } from '../../spec.ts';
import { measuring } from '../measures/memory.ts';

const MOST_SIZES = 30;

const parameters = z.strictObject({
  strong: parameter(z.boolean().default(false), {
    title: 'Strong components',
    help: 'Follows direction for the components: two vertices share one only if each can reach the other.',
  }),
});

const result = z.object({
  components: z.int(),
  /** In vertices. */
  largestComponent: z.int(),
  /** Largest first. */
  componentSizes: z.array(z.object({ size: z.int(), components: z.int() })),
});

export type Run = Runner<typeof parameters, typeof result>;

/** The smallest first: each size, or each doubling of it when there are many. */
function sizeBars(sizes: { size: number; components: number }[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const { size, components } of [...sizes].reverse()) {
    const from = 2 ** (31 - Math.clz32(size));
    const name = sizes.length > MOST_SIZES ? rangeName(from, 2 * from - 1) : formatCount(size);
    counts.set(name, (counts.get(name) ?? 0) + components);
  }
  return [...counts];
}

export const components = defineSpec({
  name: 'components',
  label: 'Components',
  summary: 'Find the connected parts of a graph, with or without direction',
  datasetKind: 'graph',
  question: 'structure',
  order: 100,
  parameters,
  result,
  followsArcs: ({ strong }) => strong,
  title: ({ strong }) => (strong ? 'Strong components' : 'Connected components'),
  headline: ({ result }) => formatQuantity(result.components, 'part'),
  metrics: reporting(countMetric('components', 'Components')),
  figures({ parameters: { strong }, result: { components, largestComponent, componentSizes } }) {
    const vertices = componentSizes.reduce((sum, { size, components }) => sum + size * components, 0);
    const note = `${formatPercent(largestComponent / (vertices || 1))} of the vertices`;
    return [
      { label: strong ? 'Strong components' : 'Components', value: formatCount(components) },
      { label: 'Largest component', value: formatCount(largestComponent), note },
    ];
  },
  tables: ({ result }) => [
    { ...tableOf('component-sizes', 'Component sizes', result.componentSizes), mostPrinted: 10 },
  ],
  charts: ({ parameters: { strong }, result: { components, componentSizes } }) => [
    {
      title: 'Components by size',
      caption: `The graph has ${formatQuantity(components, strong ? 'strong component' : 'component')}.`,
      option: countBars('Size in vertices', 'Components', sizeBars(componentSizes)),
    },
  ],
  warnings: () => [],
  outputs({ parameters: { strong } }) {
    const title = strong ? 'Strong component' : 'Component';
    return [
      partitionOutput('component', title),
      { ...scoreOutput('component-size', `${title} size`, 'int32'), minor: true },
    ];
  },
  estimate: measuring,
  run: () => import('./run.ts'),
});
