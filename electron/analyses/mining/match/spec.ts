import { z } from 'zod';
import { listedCount } from '../../../common/charts/log-scale.ts';
import { countEstimateSchema, formatEstimate } from '../../../common/count-estimate.ts';
import { conditionsSchema } from '../../../common/conditions/schema.ts';
import { countOf, type DatasetRecord } from '../../../common/dataset.ts';
import { unchosenLabel } from '../../../common/datasets/label-attributes.ts';
import { InputError } from '../../../common/errors.ts';
import { phrase } from '../../../common/format.ts';
import { exactCountSchema, parameter, seedParameter } from '../../../common/parameters/descriptor.ts';
import { countMetric, reporting } from '../../experiments/metrics.ts';
import { defineSpec, type ComputedTable, type Runner } from '../../spec.ts';
import { chanceFields, chanceFigures, randomGraphsParameter } from '../chance.ts';
import { counting, decomposing, together, searching, searchingRows } from '../memory.ts';
import {
  describeAsked,
  hasOwnConditions,
  needsRowSearch,
  readConditions,
  refusalOf,
  windowSchema,
} from '../pattern/conditions.ts';
import { labelParameter } from '../pattern/label-parameter.ts';
import { parsePattern, PatternError } from '../pattern/parse.ts';
import { hasEdgeLabels, hasVertexLabels, isPlain, MAX_PLAIN_VERTICES } from '../pattern/pattern.ts';
import { pluralName } from '../pattern/presets.ts';
import { printPattern } from '../pattern/print.ts';
import { patternChart } from './charts.ts';
import { countFigures, estimateOf } from './figures.ts';

const patternText = z.string().superRefine((text, context) => {
  try {
    parsePattern(text);
  } catch (error) {
    if (!(error instanceof PatternError)) throw error;
    const message = `is not valid at character ${error.span.start + 1}. ${error.problem}`;
    context.addIssue({ code: 'custom', message });
  }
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
  label: labelParameter,
  edgeLabel: parameter(z.string().optional(), {
    title: 'Edge label',
    help: 'The edge attribute that the labels of edges are read from.',
    refersTo: 'edge-attribute',
  }),
  anchor: parameter(z.string().optional(), {
    title: 'Through vertex',
    help: 'Keeps only the matches that contain the vertex with this id.',
  }),
  where: parameter(conditionsSchema.optional(), {
    title: 'Conditions',
    help: 'A condition on every edge, as in "e.value >= 100", on one, as in "e2.value >= 0.9 * e1.value", or on vertices, as in "a.country != c.country". It may be repeated.',
  }),
  inOrder: parameter(z.boolean().optional(), {
    title: 'In order of time',
    help: 'Each edge must come strictly later than the one written before it.',
  }),
  within: parameter(windowSchema.optional(), {
    title: 'Within',
    help: 'The longest time from a match’s first edge to its last: a number, or for dates a time such as 12h or 7d.',
  }),
});
export type MatchQuery = z.output<typeof matchQuerySchema>;

const parameters = z.strictObject({
  ...matchQuerySchema.shape,
  participation: parameter(z.boolean().default(false), {
    title: 'Count for each vertex',
    help: 'Also finds how many of the subgraphs each vertex is in. This takes longer than the total alone.',
  }),
  randomGraphs: randomGraphsParameter(
    'the count',
    'its labels and its degree, in and out if the pattern has arrows',
  ),
  approximate: parameter(z.number().min(0.001).max(0.5).optional(), {
    title: 'Estimate within',
    help: 'Estimates the count, and stops when the 95% interval reaches this share to each side: 0.02 is 2%.',
  }),
  seed: seedParameter,
});

const result = z.object({
  /** These two are absent when the count was only estimated. */
  subgraphs: exactCountSchema.optional(),
  embeddings: exactCountSchema.optional(),
  /** Of the subgraphs, when `approximate` was given. All three are the count if that was found first. */
  ...countEstimateSchema.partial().shape,
  /** The embeddings of each subgraph. */
  symmetries: exactCountSchema,
  /** Things that the user should know, such as a label that no vertex has. */
  notices: z.array(z.string()),
  ...chanceFields,
});

export type Run = Runner<typeof parameters, typeof result>;

function checkConditions(dataset: DatasetRecord, query: z.output<typeof parameters>): void {
  const conditions = readConditions(dataset, parsePattern(query.pattern), query);
  if (query.approximate && needsRowSearch(conditions))
    throw new InputError(
      'A pattern with an order, a window or a comparison is counted exactly, and has no estimate.',
    );
  if (query.randomGraphs && (needsRowSearch(conditions) || hasOwnConditions(conditions)))
    throw new InputError(
      'Random graphs have no amounts or times, so a z-score allows only conditions on every edge, such as "e.value >= 100".',
    );
}

function obstacleTo(dataset: DatasetRecord, query: z.output<typeof parameters>): string | undefined {
  const pattern = parsePattern(query.pattern);
  if (query.approximate && (query.participation || query.randomGraphs))
    return 'An estimate gives only the total. Counts for each vertex, and z-scores, need the exact count.';
  return (
    (hasVertexLabels(pattern) ? unchosenLabel(dataset, 'vertices', query.label) : undefined) ??
    (hasEdgeLabels(pattern) ? unchosenLabel(dataset, 'rows', query.edgeLabel) : undefined) ??
    refusalOf(() => checkConditions(dataset, query))
  );
}

export const match = defineSpec({
  name: 'match',
  label: 'Pattern count',
  summary: 'Count the matches of a pattern',
  datasetKind: 'graph',
  question: 'patterns',
  order: 60,
  parameters,
  result,
  followsArcs: ({ pattern }) => parsePattern(pattern).edges.some(({ directed }) => directed),
  obstacle: obstacleTo,
  title: ({ pattern, induced, anchor, randomGraphs, approximate, ...asked }) =>
    phrase(
      pluralName(pattern) ?? `Matches of ${pattern}`,
      induced && 'induced',
      ...describeAsked(asked),
      anchor !== undefined && `through ${anchor}`,
      randomGraphs && 'with a z-score',
      approximate && 'estimated',
    ),
  headline: (run) =>
    run.result.subgraphs ? `${listedCount(run.result.subgraphs)} found` : formatEstimate(estimateOf(run)!),
  metrics: reporting(countMetric('subgraphs', 'Subgraphs')),
  figures: ({ parameters: { pattern, induced, anchor, ...asked }, result, history }) => [
    {
      label: 'Pattern',
      value: `${printPattern(parsePattern(pattern))} (${induced ? 'induced' : 'not induced'})`,
    },
    ...(anchor === undefined ? [] : [{ label: 'Through', value: anchor }]),
    ...(describeAsked(asked).length > 0 ? [{ label: 'Where', value: phrase(...describeAsked(asked)) }] : []),
    ...countFigures({ result, history }),
    ...chanceFigures(result),
  ],
  tables: () => [],
  charts: (run) => [patternChart(run)],
  keptIfStopped(run) {
    const found = estimateOf(run);
    return found && { name: 'the estimate', value: `${formatEstimate(found)} subgraphs` };
  },
  warnings: ({ result }) => result.notices,
  outputs({ parameters: { pattern, participation } }) {
    const source = { type: 'wide-counts', array: 'participation' } as const;
    return participation
      ? [{ key: 'subgraphs', title: `Matches of ${pattern}`, type: 'integer', categorical: false, source }]
      : [];
  },
  exports({ id, parameters, result }, dataset) {
    const matches: ComputedTable = {
      name: 'matches',
      title: 'Every match',
      mostRows: Number(result.subgraphs ?? result.high),
      compute: async (session) =>
        (await import('./tables.ts')).everyMatch(session, parameters, result.subgraphs),
    };
    const participation: ComputedTable = {
      name: 'participation',
      title: 'Subgraphs at each vertex',
      mostRows: countOf(dataset, 'vertices'),
      compute: async (session) => (await import('./tables.ts')).participationTable(session, id),
    };
    return parameters.participation ? [matches, participation] : [matches];
  },
  leading: async ({ id, parameters, result }, session) =>
    // The attributes that the run asked about may have been replaced since.
    result.subgraphs === '0' || obstacleTo(session.dataset.record, parameters)
      ? []
      : (await import('./tables.ts')).leadingTables(session, id, parameters),
  estimate({ dataset, parameters }, device) {
    const pattern = parsePattern(parameters.pattern);
    if (refusalOf(() => checkConditions(dataset, parameters))) return searching(dataset, device);
    const conditions = readConditions(dataset, pattern, parameters);
    if (needsRowSearch(conditions)) return searchingRows(dataset, device);
    const size = pattern.vertices.length;
    const isClique = pattern.edges.length === (size * (size - 1)) / 2;
    const search = searching(dataset, device);
    if (parameters.anchor !== undefined || size > MAX_PLAIN_VERTICES) return search;
    const formula = counting(dataset, size, isClique || size < 4, device);
    const isFormula = isPlain(pattern) && !hasOwnConditions(conditions) && (size <= 5 || isClique);
    if (isFormula && !parameters.participation) return formula;
    // A decomposition leaves its smaller patterns to formulas, unless they have labels or arrows.
    const mayUseFormulas = isPlain({ ...pattern, edges: pattern.edges.filter(({ absent }) => !absent) });
    return together([
      ...(mayUseFormulas ? [formula] : []),
      search,
      decomposing(dataset, parameters.participation),
    ]);
  },
  sparkRules(
    {
      pattern: text,
      participation,
      randomGraphs,
      approximate,
      anchor,
      label,
      edgeLabel,
      where,
      inOrder,
      within,
    },
    onLocation,
  ) {
    const pattern = parsePattern(text);
    return [
      [participation, 'Spark counts the total, and not each vertex.', { participation: false }],
      [approximate, 'Spark makes no estimates.', { approximate: undefined }],
      [
        where?.length || inOrder || within !== undefined,
        'Spark takes no conditions, order or window. Filter the graph first.',
        { where: undefined, inOrder: undefined, within: undefined },
      ],
      [randomGraphs, 'Spark makes no random graphs.', { randomGraphs: undefined }],
      [
        onLocation && anchor !== undefined,
        'A location cannot be searched through one vertex.',
        { anchor: undefined },
      ],
      [
        onLocation && (hasVertexLabels(pattern) || hasEdgeLabels(pattern) || (label ?? edgeLabel)),
        'A location is read as a list of edges, which has no labels.',
      ],
    ];
  },
  run: () => import('./run.ts'),
});
