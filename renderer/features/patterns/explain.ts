import type { DatasetRecord } from '../../../electron/common/dataset.ts';
import { formatCount, formatQuantity } from '../../../electron/common/format.ts';
import {
  hasOwnConditions,
  needsRowSearch,
  readConditions,
  refusalOf,
} from '../../../electron/analyses/mining/pattern/conditions.ts';
import type { MatchQuery } from '../../../electron/analyses/mining/match/spec.ts';
import { constraintsOf } from '../../../electron/analyses/mining/pattern/constraints.ts';
import { labelAttributes, type LabelOwner } from '../../../electron/common/datasets/label-attributes.ts';
import {
  hasEdgeLabels,
  hasVertexLabels,
  type Pattern,
} from '../../../electron/analyses/mining/pattern/pattern.ts';
import { Symmetry } from '../../../electron/analyses/mining/pattern/symmetry.ts';
import { explainConditions } from './explain-conditions.ts';

const list = new Intl.ListFormat('en-GB');
const MOST_NAMES = 8;

function explainSymmetries(pattern: Pattern, induced: boolean): string {
  const symmetry = new Symmetry(constraintsOf(pattern, induced));
  const order = symmetry.order();
  if (order === 1n) return 'The pattern has no symmetry, so each subgraph is one embedding.';
  const alike = symmetry.orbits().filter((orbit) => orbit.length > 1);
  const [first, ...others] = alike.map((orbit) => list.format(orbit.map((at) => pattern.vertices[at]!.name)));
  const why =
    alike.flat().length > MOST_NAMES ? '' : ` (${[`${first} are alike`, ...others].join('; so are ')})`;
  return `The pattern has ${formatCount(order)} symmetries${why}, so each subgraph is ${formatCount(order)} embeddings.`;
}

function explainInduced(pattern: Pattern, induced: boolean): string {
  const [strict, loose] = [true, false].map((choice) => JSON.stringify(constraintsOf(pattern, choice)));
  if (strict === loose) return 'Induced or not, its count is the same: no pair of vertices is left open.';
  if (!induced) return 'Not induced: a match may have more edges among its vertices than are drawn.';
  const reverse = pattern.edges.some(({ directed, absent }) => directed && !absent)
    ? ', and no arc against an arrow'
    : '';
  return `Induced: a match has no edges among its vertices but those drawn${reverse}.`;
}

/** What a run counts, in sentences. `anchor` is what to call the vertex that every match contains. */
export function explainCount(pattern: Pattern, induced: boolean, anchor?: string): string[] {
  const edges = pattern.edges.filter(({ absent }) => !absent).length;
  const size = `${formatQuantity(pattern.vertices.length, 'vertex', 'vertices')} and ${formatQuantity(edges, 'edge')}`;
  const through = anchor === undefined ? '' : ` that contains the vertex ${anchor}`;
  return [
    `Counts subgraphs: each copy of these ${size}${through}, once.`,
    explainSymmetries(pattern, induced),
    explainInduced(pattern, induced),
  ];
}

/** The same with the query's conditions, order and window, once they fit the dataset. */
export function explainQuery(
  pattern: Pattern,
  query: Partial<MatchQuery>,
  dataset?: DatasetRecord,
): string[] {
  const [counted, symmetries, induced] = explainCount(pattern, query.induced ?? false, query.anchor) as [
    string,
    string,
    string,
  ];
  if (!dataset || refusalOf(() => readConditions(dataset, pattern, query)))
    return [counted, symmetries, induced];
  const conditions = readConditions(dataset, pattern, query);
  const sentences = explainConditions(pattern, conditions, query.within);
  if (conditions.relatesRows) {
    const ofRows = counted.replace('subgraphs', 'sets of rows');
    return [
      ofRows,
      ...sentences,
      'Parallel rows make different matches.',
      ...(query.induced ? [induced] : []),
    ];
  }
  const keepsSymmetries = !needsRowSearch(conditions) && !hasOwnConditions(conditions);
  return [counted, ...sentences, ...(keepsSymmetries ? [symmetries] : []), induced];
}

/** What the pattern asks for and the graph may not give. `attributes` are those that labels are read from. */
export function cautionsFor(
  pattern: Pattern,
  dataset: DatasetRecord,
  attributes: Record<LabelOwner, string | undefined>,
): string[] {
  const lacks = (owner: LabelOwner, noun: string): string[] => {
    if (attributes[owner] !== undefined) return [];
    return labelAttributes(dataset, owner).length > 0
      ? [`Choose the attribute that holds the ${noun} labels.`]
      : [`This graph has no ${noun} labels.`];
  };
  const bothWays = dataset.directed === false && pattern.edges.some(({ directed }) => directed);
  return [
    ...(hasVertexLabels(pattern) ? lacks('vertices', 'vertex') : []),
    ...(hasEdgeLabels(pattern) ? lacks('rows', 'edge') : []),
    ...(bothWays ? ['This graph is undirected, so every edge fits an arrow either way.'] : []),
  ];
}
