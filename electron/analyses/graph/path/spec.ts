import { z } from 'zod';
import { formatCompact, formatCount, formatQuantity, phrase } from '../../../common/format.ts';
import { scoreOutput } from '../../../common/graphs/vertex-columns.ts';
import { parameter } from '../../../common/parameters/descriptor.ts';
import { tableOf } from '../../../common/project/result-tables.ts';
import { reporting, scoreMetric } from '../../experiments/metrics.ts';
import { defineSpec, type FinishedRun, type Runner } from '../../spec.ts';
import { onHost } from '../memory.ts';
import { directed, distanceDefaults, missingLengths, weightsAre, weightWords } from './parameters.ts';

const parameters = z.strictObject({
  from: parameter(z.string(), { title: 'From', help: 'The id or the name of the vertex to start at.' }),
  to: parameter(z.string(), { title: 'To', help: 'The id or the name of the vertex to reach.' }),
  directed,
  weighted: parameter(z.boolean().default(false), {
    title: 'Use weights',
    help: 'Measures a path by the weights of its edges, and not by their number. No weight may be negative.',
  }),
  weightsAre: weightsAre(),
  top: parameter(z.int().min(1).max(1000).default(10), {
    title: 'Paths listed',
    help: 'How many are listed when several paths are equally short. All of them are counted.',
    advanced: true,
  }),
});

const result = z.object({
  /** In hops, or in the sum of the lengths. Null when there is no path. */
  length: z.number().nullable(),
  /** Of all the shortest paths. It is rounded past 2^53, and null past 10^308. */
  count: z.number().nullable(),
  directed: z.boolean(),
  /** Some of them, as ids. */
  paths: z.array(z.array(z.string())),
  /** The two ends, and then the others of the listed paths. `name` is there when the graph has display names. */
  stops: z.array(z.object({ id: z.string(), name: z.string().optional(), distance: z.number().nullable() })),
  notices: z.array(z.string()),
});

export type Run = Runner<typeof parameters, typeof result>;
export type FinishedPath = FinishedRun<typeof parameters, typeof result>;

export function formatLength(length: number): string {
  return length.toLocaleString('en-US', { maximumSignificantDigits: Number.isInteger(length) ? 21 : 7 });
}

function formatPaths(count: number | null): string {
  return count === null ? 'Over 1e308' : count < 2 ** 53 ? formatCount(count) : formatCompact(count);
}

function endsOf({ result: { stops } }: FinishedPath): string[] {
  return [stops[0]!, stops[1] ?? stops[0]!].map(({ id, name }) => name ?? id);
}

function lengthOf({ parameters: { weighted }, result: { length } }: FinishedPath): string {
  if (length === null) return 'No path';
  return weighted ? formatLength(length) : formatQuantity(length, 'hop');
}

export const shortestPaths = defineSpec({
  name: 'path',
  label: 'Shortest paths',
  summary: 'Find the shortest paths between two vertices, by hops or by weights',
  datasetKind: 'graph',
  question: 'relations',
  order: 85,
  parameters,
  result,
  defaultsFor: distanceDefaults,
  followsArcs: (chosen) => chosen.directed,
  obstacle: missingLengths,
  title: (chosen) => phrase(`From ${chosen.from} to ${chosen.to}`, weightWords(chosen)),
  headline: (run) => lengthOf(run).toLowerCase(),
  metrics: reporting(scoreMetric('length', 'Length', 'lower')),
  figures(run) {
    const { count, paths } = run.result;
    const [from, to] = endsOf(run);
    const listed = count === paths.length ? undefined : `${formatCount(paths.length)} listed`;
    return [
      { label: 'Length', value: lengthOf(run), note: `from ${from} to ${to}` },
      { label: 'Shortest paths', value: formatPaths(count), note: listed },
    ];
  },
  tables({ result: { paths, stops, directed: follows } }) {
    const names = new Map(stops.map(({ id, name }) => [id, name ?? id]));
    const rows = paths.map((path) => ({
      hops: path.length - 1,
      path: path.map((id) => names.get(id)).join(follows ? ' → ' : ' – '),
    }));
    return [tableOf('paths', 'Paths', rows)];
  },
  charts: () => [],
  warnings: (run) => run.result.notices,
  nextRun: (run) =>
    run.result.length === null && run.result.directed
      ? { label: 'Ignore direction', parameters: { directed: false } }
      : undefined,
  outputs(run) {
    return [
      { ...scoreOutput('shares', 'Share of the paths', 'float64'), ranks: true },
      {
        ...scoreOutput('distances', 'Distance from the start', 'float64'),
        ...(!run.parameters.weighted && { type: 'integer' }),
      },
    ];
  },
  estimate(question) {
    const need = onHost(question);
    return { ...need, host: (question.parameters.weighted ? 5 : 2) * need.host };
  },
  run: () => import('./run.ts'),
});
