import { z } from 'zod';
import { listedCount } from '../../../common/charts/log-scale.ts';
import { phrase, totalCount } from '../../../common/format.ts';
import { exactCountSchema, seedParameter } from '../../../common/parameters/descriptor.ts';
import { tableOf } from '../../../common/project/result-tables.ts';
import { countMetric, reporting } from '../../experiments/metrics.ts';
import { onHost } from '../../graph/memory.ts';
import { defineSpec, type FinishedRun, type Runner } from '../../spec.ts';
import { censusCharts, type Census } from '../census-charts.ts';
import { chanceColumns, chanceFields, randomGraphsParameter } from '../chance.ts';
import { printPattern } from '../pattern/print.ts';
import { FIRST_CONNECTED, triadClasses, triadPattern } from './classes.ts';

const parameters = z.strictObject({
  randomGraphs: randomGraphsParameter('each class', 'its in- and out-degree'),
  seed: seedParameter,
});

/** All 16, in their usual order. */
const result = z.object({
  triads: z.array(z.object({ name: z.string(), count: exactCountSchema, ...chanceFields })).length(16),
});

export type Run = Runner<typeof parameters, typeof result>;
export type Finished = FinishedRun<typeof parameters, typeof result>;

function connected({ triads }: Record<string, unknown>): string {
  return totalCount((triads as { count: string }[]).slice(FIRST_CONNECTED).map(({ count }) => count));
}

/** Of the connected classes, which the others would dwarf. */
export function triadCensus({ parameters: { randomGraphs }, result }: Finished): Census {
  return {
    title: 'Connected triads',
    noun: 'Triad',
    caption: 'Each connected set of three vertices is counted once, under the class that all its arcs make.',
    chance: randomGraphs ? `${randomGraphs} random graphs with the same in- and out-degrees` : undefined,
    shapes: triadClasses
      .map((one, at) => ({ ...result.triads[at]!, meaning: one.meaning, pattern: triadPattern(one) }))
      .slice(FIRST_CONNECTED),
  };
}

export const triads = defineSpec({
  name: 'triads',
  label: 'Triad census',
  summary: 'Count the 16 ways in which arcs can join three vertices',
  datasetKind: 'graph',
  question: 'patterns',
  order: 56,
  parameters,
  result,
  followsArcs: () => true,
  obstacle: ({ name, directed }) =>
    directed === false
      ? `${name} is undirected, and triads are told apart by direction. Take a motif census of 3 vertices, or mark the graph as directed.`
      : undefined,
  title: ({ randomGraphs }) => phrase('Directed triads', randomGraphs && 'with z-scores'),
  headline: ({ result }) => `${listedCount(connected(result))} connected`,
  metrics: reporting(countMetric('connected', 'Connected triads', connected)),
  figures: () => [],
  tables(run) {
    const rows = run.result.triads.map(({ name, ...figures }, at) => {
      const one = triadClasses[at]!;
      return {
        triad: name,
        meaning: one.meaning,
        pattern: at < FIRST_CONNECTED ? '' : printPattern(triadPattern(one)),
        ...figures,
      };
    });
    const { chance } = triadCensus(run);
    const against = chance ? `\nMean, deviation and z are against ${chance}.` : '';
    const note = `A name counts the mutual, one-way and empty pairs. Self-loops and repeats take no part.${against}`;
    return [{ ...tableOf('triads', 'Triads', rows, chanceColumns), note }];
  },
  charts: (run) => censusCharts(triadCensus(run)),
  warnings: () => [],
  estimate: onHost,
  run: () => import('./run.ts'),
});
