import { z } from 'zod';
import type { DatasetRecord } from '../../../common/dataset.ts';
import {
  defaultLabelAttribute,
  missingVertexLabel,
  unchosenLabel,
} from '../../../common/datasets/label-attributes.ts';
import { parsePattern, PatternError } from '../pattern/parse.ts';
import { hasEdgeLabels, hasVertexLabels, MAX_LABELLED_VERTICES } from '../pattern/pattern.ts';
import { parameter, type Descriptor } from '../../../common/parameters/descriptor.ts';

const decimal = z.string().regex(/^\d+$/);

const patternText = z.string().superRefine((text, context) => {
  try {
    parsePattern(text);
  } catch (error) {
    if (!(error instanceof PatternError)) throw error;
    const message = `is not valid at character ${error.span.start + 1}. ${error.problem}`;
    context.addIssue({ code: 'custom', message });
  }
});

const label = parameter(z.string().optional(), {
  title: 'Vertex label',
  help: 'The vertex attribute that labels are read from. By default, the one that the graph was imported with.',
  refersTo: 'vertex-attribute',
});

/** Which matches are meant: what counting and listing share. */
export const matchQuerySchema = z.object({
  pattern: parameter(patternText, {
    title: 'Pattern',
    help: 'A name such as triangle, house or cycle-5, or edges such as "a-b, b-c, c-a".',
  }),
  induced: parameter(z.boolean().default(false), {
    title: 'Induced',
    help: 'Keeps only the matches that have no edges among their vertices beyond those of the pattern.',
  }),
  label,
  edgeLabel: parameter(z.string().optional(), {
    title: 'Edge label',
    help: 'The edge attribute that the labels of edges are read from.',
    refersTo: 'edge-attribute',
  }),
  anchor: parameter(z.string().optional(), {
    title: 'Through vertex',
    help: 'Keeps only the matches that contain the vertex with this id.',
  }),
});
export type MatchQuery = z.output<typeof matchQuerySchema>;

export const match = {
  name: 'match',
  title: 'Pattern count',
  summary: 'Count the matches of a pattern',
  datasetKind: 'graph',
  parameters: z.strictObject({
    ...matchQuerySchema.shape,
    participation: parameter(z.boolean().default(false), {
      title: 'Count for each vertex',
      help: 'Also finds how many of the subgraphs each vertex is in. This takes longer than the total alone.',
    }),
  }),
  result: z.object({
    subgraphs: decimal,
    embeddings: decimal,
    /** The embeddings of each subgraph. */
    symmetries: decimal,
    /** Things that the user should know, such as a label that no vertex has. */
    notices: z.array(z.string()),
  }),
  followsArcs: ({ pattern }: MatchQuery) => parsePattern(pattern).edges.some(({ directed }) => directed),
  obstacle(dataset: DatasetRecord, query: MatchQuery): string | undefined {
    const pattern = parsePattern(query.pattern);
    return (
      (hasVertexLabels(pattern) ? unchosenLabel(dataset, 'vertices', query.label) : undefined) ??
      (hasEdgeLabels(pattern) ? unchosenLabel(dataset, 'rows', query.edgeLabel) : undefined)
    );
  },
} as const satisfies Descriptor;

/** A fixed support finds nothing in a small graph, and far too much in a large one. */
function supportFor(vertices: number): number {
  return Number(Math.max(2, Math.min(vertices / 20, 100), vertices / 100).toPrecision(1));
}

export const frequent = {
  name: 'frequent',
  title: 'Frequent patterns',
  summary: 'Find the labelled patterns that occur often, by minimum-image support',
  datasetKind: 'graph',
  parameters: z.strictObject({
    support: parameter(z.int().min(1).default(100), {
      title: 'Least support',
      help: 'A pattern is kept if each of its vertices can stand for at least this many vertices of the graph. By default, between 1% and 5% of them.',
      fromData: true,
    }),
    maxEdges: parameter(
      z
        .int()
        .min(1)
        .max(MAX_LABELLED_VERTICES - 1)
        .default(3),
      {
        title: 'Most edges',
        help: 'Patterns grow an edge at a time up to this size. Each step takes longer.',
      },
    ),
    label,
  }),
  result: z.object({
    /** Fewest edges first, then by falling support. An edge joins two positions in `labels`. */
    patterns: z.array(
      z.object({
        labels: z.array(z.string()),
        edges: z.array(z.tuple([z.int(), z.int()])),
        support: z.int(),
      }),
    ),
  }),
  defaultsFor: (dataset: DatasetRecord) => ({
    support: dataset.kind === 'graph' ? supportFor(dataset.summary.vertices) : undefined,
    label: defaultLabelAttribute(dataset, 'vertices'),
  }),
  obstacle: (dataset: DatasetRecord, { label }: { label?: string }) => missingVertexLabel(dataset, label),
} as const satisfies Descriptor;

export const matchingDescriptors: Descriptor[] = [match, frequent];
