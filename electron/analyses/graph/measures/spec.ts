import { z } from 'zod';
import { formatDecimal, formatQuantity } from '../../../common/format.ts';
import { scoreOutput } from '../../../common/graphs/vertex-columns.ts';
import { exactCountSchema, parameter } from '../../../common/parameters/descriptor.ts';
import { tableOf } from '../../../common/project/result-tables.ts';
import { counting } from '../../mining/memory.ts';
import { defineSpec, type FinishedRun, type Runner } from '../../spec.ts';
import { components } from '../components/spec.ts';
import { cores } from '../cores/spec.ts';
import { clusteringChart } from './chart.ts';
import { measuring } from './memory.ts';

const parameters = z.strictObject({
  clustering: parameter(z.boolean().default(true), {
    title: 'Clustering',
    help: 'Counts the triangles at each vertex. On a large, dense graph this takes longer than the rest.',
  }),
  ...components.parameters.shape,
});

const result = z.object({
  ...components.result.shape,
  ...cores.result.shape,
  /** The mean over all vertices. This and the next two need `clustering`. */
  meanClustering: z.number().optional(),
  /** The share of the paths of two edges that a third closes. */
  transitivity: z.number().optional(),
  triangles: exactCountSchema.optional(),
  /** Over the vertices whose degree is in each range. */
  clusteringByDegree: z
    .array(z.object({ from: z.int(), to: z.int(), vertices: z.int(), meanClustering: z.number() }))
    .optional(),
});

export type Run = Runner<typeof parameters, typeof result>;
export type Finished = FinishedRun<typeof parameters, typeof result>;

const asCores = (run: Finished): Omit<Finished, 'parameters'> & { parameters: Record<string, never> } => ({
  ...run,
  parameters: {},
});

export const vertexMeasures = defineSpec({
  name: 'measures',
  label: 'Vertex measures',
  summary: 'Find connected components, core numbers and clustering coefficients',
  datasetKind: 'graph',
  question: 'structure',
  order: 120,
  parameters,
  result,
  followsArcs: ({ strong }) => strong,
  title: ({ strong, clustering }) =>
    `${strong ? 'Strong components' : 'Components'}${clustering ? ', cores and clustering' : ' and cores'}`,
  headline: components.headline,
  metrics: components.metrics,
  figures(run) {
    const { meanClustering, transitivity, triangles } = run.result;
    const figures = [...components.figures(run), ...cores.figures(asCores(run))];
    if (triangles === undefined) return figures;
    return [
      ...figures,
      { label: 'Mean clustering', value: formatDecimal(meanClustering), note: 'over all vertices' },
      {
        label: 'Transitivity',
        value: formatDecimal(transitivity),
        note: formatQuantity(triangles, 'triangle'),
      },
    ];
  },
  tables(run) {
    const bins = run.result.clusteringByDegree;
    const tables = [...components.tables(run), ...cores.tables(asCores(run))];
    if (bins) tables.push(tableOf('clustering-by-degree', 'Clustering by degree', bins));
    return tables.map((table) => ({ ...table, mostPrinted: 0 }));
  },
  charts: (run) => [
    ...(run.result.components > 1 ? components.charts(run) : []),
    ...cores.charts(asCores(run)),
    clusteringChart(run.result.clusteringByDegree),
  ],
  warnings: () => [],
  outputs(run) {
    const outputs = [...components.outputs!(run), ...cores.outputs!(asCores(run))];
    if (!run.parameters.clustering) return outputs;
    return [
      ...outputs,
      { ...scoreOutput('triangles', 'Triangles', 'float64'), type: 'integer', minor: true },
      scoreOutput('clustering', 'Clustering', 'float64'),
    ];
  },
  estimate(question, device) {
    const { dataset, parameters } = question;
    if (!parameters.clustering) return measuring(question, device);
    const { vertices, edges } = dataset.summary as { vertices: number; edges: number };
    const triangles = counting(dataset, 3, true, device);
    const census = counting(dataset, 4, false, device);
    // The census too keeps the triangles of each entry, but it has more scratch memory.
    return { ...census, whole: triangles.whole + 8 * edges, host: census.host + 64 * vertices };
  },
  run: () => import('./run.ts'),
});
