import { z } from 'zod';
import type { DatasetRecord, GraphRecord } from '../../../common/dataset.ts';
import { repeatedRows } from '../../../common/graphs/direction.ts';
import { defaultLabelAttribute, missingVertexLabel } from '../../../common/datasets/label-attributes.ts';
import { parameter, seedParameter, type Descriptor } from '../../../common/parameters/descriptor.ts';

/** A run's record lists at most this many vertices. The rest are in its arrays. */
export const MOST_RECORDED_SCORES = 10_000;
const MOST_PERSONALISATIONS = 256;
/** With more labels than this, a run keeps only each vertex's best. */
export const MOST_SCORED_LABELS = 16;
/** What tables hold in place of a label. "NA" and -1 are not here, since either can be a class. */
export const NO_LABEL = /^(\?|unknown|unlabell?ed|n\/a|nan|null)$/i;

const weighted = parameter(z.boolean().default(false), {
  title: 'Use weights',
  help: 'A heavier edge is followed more often. Without a column of weights, each row weighs 1. Repeats add up, and no weight may be negative.',
});

type Edges = { weighted?: boolean; directed?: boolean; selfLoops?: boolean };

/** Whether some edges would weigh more than others, if each row weighs 1. */
function hasUnevenRepeats(graph: GraphRecord, { directed, selfLoops }: Edges): boolean {
  const { summary, arcs } = graph;
  if (selfLoops && summary.selfLoops > (arcs?.loops ?? 1)) return true;
  if (repeatedRows(graph, true) > 0) return true;
  if (directed && graph.directed !== false) return false;
  const isEachListedBothWays = summary.merged === summary.edges && !(selfLoops && summary.selfLoops > 0);
  return summary.merged > 0 && !isEachListedBothWays;
}

function missingWeights(dataset: DatasetRecord, edges: Edges): string | undefined {
  if (!edges.weighted || dataset.hasValue || (dataset.kind === 'graph' && hasUnevenRepeats(dataset, edges)))
    return undefined;
  return `${dataset.name} has no edge weights, and no edge repeats more than another, so weights would change nothing. Run without them.`;
}

const tolerance = parameter(z.number().min(1e-13).max(0.1).default(1e-8), {
  title: 'Tolerance',
  help: 'Stops when the relative residual, which is what one more step would change, is below this.',
  advanced: true,
});

const maxIterations = parameter(z.int().min(1).max(10_000_000).default(10_000), {
  title: 'Most iterations',
  help: 'Stops here, with a warning, if the tolerance has not been reached.',
  advanced: true,
});

const convergence = {
  iterations: z.int(),
  converged: z.boolean(),
  /** Relative, measured in float64, and the worst of the columns. */
  residual: z.number(),
  notices: z.array(z.string()),
};

/** `name` is there when the graph has display names. */
const score = z.object({ id: z.string(), name: z.string().optional(), score: z.number() });
export type VertexScore = z.infer<typeof score>;

export const pagerank = {
  name: 'pagerank',
  title: 'PageRank',
  summary: 'Rank vertices by importance, or by closeness to chosen ones',
  datasetKind: 'graph',
  parameters: z
    .strictObject({
      from: parameter(z.array(z.string()).optional(), {
        title: 'Personalise from',
        help: 'The ids of the vertices at which the walk starts again. Without any, it starts again anywhere.',
      }),
      separately: parameter(z.boolean().default(false), {
        title: 'A ranking for each',
        help: 'Ranks from each chosen vertex on its own, all in one run, in place of one ranking from them together.',
      }),
      directed: parameter(z.boolean().default(false), {
        title: 'Follow direction',
        help: 'Walks each edge only from its source to its target. By default, it does so if the graph is directed.',
        fromData: true,
      }),
      weighted,
      selfLoops: parameter(z.boolean().default(false), {
        title: 'Count self-loops',
        help: 'Lets the walk stay at a vertex along its self-loop. By default it does, unless direction is turned off.',
        fromData: true,
        advanced: true,
      }),
      damping: parameter(z.number().min(0).lt(1).default(0.85), {
        title: 'Damping',
        help: 'The chance that the walk follows an edge and does not start again. Nearer 1 reaches further, and takes longer.',
      }),
      top: parameter(z.int().min(1).default(20), {
        title: 'Vertices listed',
        help: 'How many of the highest scores are printed and reported. Every score is kept, to browse and export.',
        advanced: true,
      }),
      tolerance,
      maxIterations,
    })
    .refine(({ from = [], separately }) => !separately || from.length > 0, {
      error: 'A ranking for each vertex needs vertices to personalise from',
    })
    .refine(({ from = [], separately }) => !separately || from.length <= MOST_PERSONALISATIONS, {
      error: `One run ranks from at most ${MOST_PERSONALISATIONS} vertices separately`,
    }),
  result: z.object({
    ...convergence,
    /** Whether the walk followed arcs. Format 1 did not record it. */
    directed: z.boolean().optional(),
    /** The vertices of a personalisation. */
    startVertices: z.array(score.omit({ score: true })).optional(),
    /** Highest first. Of several rankings, this is the first. */
    scores: z.array(score),
    /** With `separately`: the top of every ranking, one after the other. */
    rankings: z.array(z.object({ from: z.string(), ...score.shape })).optional(),
  }),
  defaultsFor: (dataset: DatasetRecord, given: Record<string, unknown>) => ({
    directed: dataset.directed === true,
    // Turning direction off asks for the simple undirected graph, which has no self-loops.
    ...(dataset.kind === 'graph' && dataset.summary.selfLoops > 0 && { selfLoops: given.directed !== false }),
  }),
  followsArcs: ({ directed }: Edges) => directed === true,
  obstacle: missingWeights,
} as const satisfies Descriptor;

/** The ids that each ranking of a run starts again from. An empty list stands for every vertex. */
export function personalisationsOf(parameters: { from?: string[]; separately?: boolean }): string[][] {
  const ids = [...new Set(parameters.from)];
  return parameters.separately ? ids.map((id) => [id]) : [ids];
}

/** Gives the name to show for each id that a finished run started from. */
export function startNames({ startVertices }: Record<string, unknown>): (id: string) => string {
  const starts = pagerank.result.shape.startVertices.parse(startVertices);
  const names = new Map(starts?.map(({ id, name }) => [id, name]));
  return (id) => names.get(id) ?? id;
}

export const labelPropagation = {
  name: 'propagate',
  title: 'Label propagation',
  summary: 'Predict missing labels from the labelled vertices',
  datasetKind: 'graph',
  parameters: z.strictObject({
    label: parameter(z.string().optional(), {
      title: 'Vertex label',
      help: 'The vertex attribute that holds the known labels. By default, the one that the graph was imported with.',
      refersTo: 'vertex-attribute',
    }),
    holdOut: parameter(z.number().min(0).lt(1).default(0), {
      title: 'Share held out',
      help: 'Hides this share of the known labels, and reports how many of them are predicted rightly.',
    }),
    weighted,
    unknown: parameter(z.string().optional(), {
      title: 'Unknown label',
      help: 'A value of the attribute that stands for no label, such as -1. By default, "?", "unknown" and the like do, and an empty cell always does.',
      advanced: true,
    }),
    seed: seedParameter,
    tolerance,
    maxIterations,
  }),
  result: z.object({
    /** Vertices whose label was held fixed. */
    known: z.int(),
    predicted: z.int(),
    /** Vertices that no path joins to a known label. They get none. */
    unreached: z.int(),
    heldOut: z.int(),
    /** The share of the held-out vertices that got their own label; null without any. */
    accuracy: z.number().nullable(),
    /** The share of them that have the commonest known label. */
    baselineAccuracy: z.number().nullable(),
    /** The attribute that was read. */
    attribute: z.string(),
    labelCount: z.int(),
    ...convergence,
    /** The commonest among the known first, and 1,000 at most. */
    labels: z.array(z.object({ label: z.string(), known: z.int(), predicted: z.int() })),
  }),
  defaultsFor: (dataset: DatasetRecord) => ({ label: defaultLabelAttribute(dataset, 'vertices') }),
  obstacle: (dataset: DatasetRecord, parameters: { label?: string; weighted?: boolean }) =>
    missingVertexLabel(dataset, parameters.label) ?? missingWeights(dataset, parameters),
} as const satisfies Descriptor;

export const vertexMeasures = {
  name: 'measures',
  title: 'Vertex measures',
  summary: 'Find connected components, core numbers and clustering coefficients',
  datasetKind: 'graph',
  parameters: z.strictObject({
    clustering: parameter(z.boolean().default(true), {
      title: 'Clustering',
      help: 'Counts the triangles at each vertex. On a large, dense graph this takes longer than the rest.',
    }),
    strong: parameter(z.boolean().default(false), {
      title: 'Strong components',
      help: 'Follows direction for the components: two vertices share one only if each can reach the other.',
    }),
  }),
  result: z.object({
    components: z.int(),
    /** In vertices. */
    largestComponent: z.int(),
    largestCore: z.int(),
    /** The mean over all vertices. This and the next two need `clustering`. */
    meanClustering: z.number().optional(),
    /** The share of the paths of two edges that a third closes. */
    transitivity: z.number().optional(),
    triangles: z.string().regex(/^\d+$/).optional(),
    /** Largest first. */
    componentSizes: z.array(z.object({ size: z.int(), components: z.int() })),
    coreNumbers: z.array(z.object({ core: z.int(), vertices: z.int() })),
    /** Over the vertices whose degree is in each range. */
    clusteringByDegree: z
      .array(z.object({ from: z.int(), to: z.int(), vertices: z.int(), meanClustering: z.number() }))
      .optional(),
  }),
  followsArcs: ({ strong }: { strong?: boolean }) => strong === true,
} as const satisfies Descriptor;

export const graphDescriptors: Descriptor[] = [pagerank, labelPropagation, vertexMeasures];
