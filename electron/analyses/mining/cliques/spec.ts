import { z } from 'zod';
import type { ChartSpec } from '../../../common/charts/chart.ts';
import { listedCount } from '../../../common/charts/log-scale.ts';
import { formatCount, totalCount } from '../../../common/format.ts';
import { exactCountSchema, parameter } from '../../../common/parameters/descriptor.ts';
import { tableOf } from '../../../common/project/result-tables.ts';
import type { RunRecord } from '../../../common/run.ts';
import { countMetric, reporting } from '../../experiments/metrics.ts';
import { defineSpec, type Runner } from '../../spec.ts';
import { counting } from '../memory.ts';
import { MAX_PLAIN_VERTICES, SMALLEST_CLIQUE } from '../pattern/pattern.ts';
import { countBars } from '../../../common/charts/category-bars.ts';

const SUGGESTED_FOR_SPARK = 4;
const cliqueSize = (): z.ZodOptional<z.ZodInt> => z.int().min(SMALLEST_CLIQUE).max(100_000).optional();

const parameters = z
  .strictObject({
    maxSize: parameter(cliqueSize(), {
      title: 'Largest size',
      help: 'Counts every size from 3 up to this. Without it, every size is counted, which can take very long on a graph with large, nearly complete communities.',
    }),
    size: parameter(cliqueSize(), {
      title: 'Single size',
      help: 'Counts the cliques with exactly this many vertices, and no others.',
      advanced: true,
    }),
  })
  .refine(({ size, maxSize }) => size === undefined || maxSize === undefined, {
    error: 'Give a single size or a largest size, not both',
  });

/** By size. A size that was asked for is there even when its count is 0. */
const result = z.object({ counts: z.record(z.string(), exactCountSchema) });

export type Run = Runner<typeof parameters, typeof result>;

/** The sizes that were counted ahead of the rest. */
function earlyCounts({ history }: RunRecord): [string, string][] {
  return history.map(({ size, count }) => [String(size), String(count)]);
}

function chartOf(counts: [size: string, count: string][]): ChartSpec {
  return {
    title: 'Cliques by size',
    caption: 'Sets of vertices that are all joined to each other, each set counted once.',
    option: countBars('Vertices in the clique', 'Cliques', counts),
  };
}

export const cliques = defineSpec({
  name: 'cliques',
  label: 'Cliques',
  summary: 'Count triangles and larger cliques, by size',
  datasetKind: 'graph',
  question: 'patterns',
  order: 50,
  parameters,
  result,
  title({ size, maxSize }) {
    if ((size ?? maxSize) === SMALLEST_CLIQUE) return 'Triangles';
    if (size !== undefined) return `${size}-cliques`;
    return maxSize === undefined ? 'Cliques of every size' : `Cliques of up to ${maxSize} vertices`;
  },
  headline({ result }) {
    const [size, count] = Object.entries(result.counts)[0] ?? ['3', '0'];
    return `${listedCount(count)} ${size === '3' ? `triangle${count === '1' ? '' : 's'}` : `of size ${size}`}`;
  },
  metrics: reporting(
    countMetric('cliques', 'Cliques', ({ counts }) => totalCount(Object.values(counts as object))),
  ),
  figures: () => [],
  tables(run) {
    const { size, maxSize } = run.parameters;
    const counts = Object.entries(run.result.counts).map(([size, count]) => ({ size: Number(size), count }));
    const largest = counts.findLast(({ count }) => count !== '0')?.size;
    const table = tableOf('counts', 'Counts', counts);
    if (largest === undefined)
      return [{ ...table, note: 'The graph has no clique of the sizes that were asked for.' }];
    // A bound that was reached leaves open whether there are larger cliques.
    if (size !== undefined || largest === maxSize) return [table];
    return [{ ...table, note: `The largest clique has ${largest} vertices.` }];
  },
  charts: ({ result }) => [chartOf(Object.entries(result.counts))],
  liveCharts: (run) => [
    { ...chartOf(earlyCounts(run)), caption: 'These are exact. The larger sizes have not been counted yet.' },
  ],
  keptIfStopped(run) {
    const counts = earlyCounts(run).map(([size, count]) => `${formatCount(count)} of size ${size}`);
    return counts.length > 0 ? { name: 'the partial count', value: counts.join('; ') } : undefined;
  },
  warnings: () => [],
  estimate: ({ dataset, parameters: { size, maxSize } }, device) =>
    counting(dataset, size ?? maxSize ?? Infinity, true, device),
  sparkRules: ({ size, maxSize }) => [
    [
      (size ?? maxSize ?? Infinity) > MAX_PLAIN_VERTICES,
      `Spark joins once for each vertex of a clique, so it needs a size of at most ${MAX_PLAIN_VERTICES}.`,
      { size: undefined, maxSize: SUGGESTED_FOR_SPARK },
    ],
  ],
  run: () => import('./run.ts'),
});
