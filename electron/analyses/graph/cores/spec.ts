import { z } from 'zod';
import { countBars } from '../../../common/charts/category-bars.ts';
import { formatCount, formatQuantity } from '../../../common/format.ts';
import { scoreOutput } from '../../../common/graphs/vertex-columns.ts';
import { tableOf } from '../../../common/project/result-tables.ts';
import { countMetric, reporting } from '../../experiments/metrics.ts';
import { defineSpec, type Runner } from '../../spec.ts';
import { measuring } from '../measures/memory.ts';

const parameters = z.strictObject({});

const result = z.object({
  largestCore: z.int(),
  /** Smallest first. */
  coreNumbers: z.array(z.object({ core: z.int(), vertices: z.int() })),
});

export type Run = Runner<typeof parameters, typeof result>;

export const cores = defineSpec({
  name: 'cores',
  label: 'Cores',
  summary: 'Find how deep in the dense middle of the graph each vertex lies',
  datasetKind: 'graph',
  question: 'structure',
  order: 110,
  parameters,
  result,
  title: () => 'Core numbers',
  headline: ({ result }) => `${formatCount(result.largestCore)}-core`,
  metrics: reporting(countMetric('largestCore', 'Largest core number')),
  figures: ({ result: { largestCore, coreNumbers } }) => [
    {
      label: 'Largest core number',
      value: formatCount(largestCore),
      note: formatQuantity(coreNumbers.at(-1)?.vertices ?? 0, 'vertex', 'vertices'),
    },
  ],
  tables: ({ result }) => [
    { ...tableOf('core-numbers', 'Core numbers', result.coreNumbers), mostPrinted: 30 },
  ],
  charts({ result: { largestCore, coreNumbers } }) {
    const counts = new Map(coreNumbers.map(({ core, vertices }) => [core, vertices]));
    const least = coreNumbers[0]?.core ?? 0;
    const cores = Array.from({ length: largestCore - least + 1 }, (_, at) => least + at);
    const option = countBars(
      'Core number',
      'Vertices',
      cores.map((core) => [core, counts.get(core) ?? 0]),
    );
    return [{ title: 'Core numbers', caption: 'Each vertex of a k-core has k neighbours in it.', option }];
  },
  warnings: () => [],
  outputs: () => [scoreOutput('core', 'Core number', 'int32')],
  estimate: measuring,
  run: () => import('./run.ts'),
});
