// A pattern and its conditions, as the search over rows takes them.
import {
  ABOVE,
  BELOW,
  MOST_VERTICES,
  type RowEdge,
  type RowQuery,
  type SlotComparison,
} from '../../../common/backend/row-search-ops.ts';
import { joins, type Part, type PatternConditions } from '../pattern/conditions.ts';
import { outcomesThatPass, spellings, valueReader } from './comparisons.ts';
import { demandKey, markerOf, type Demand } from './marks.ts';
import { withInducedBans, type Question } from './narrow.ts';
import { breakSymmetries, type Permutation } from './symmetries.ts';

export interface RowPlan {
  query: RowQuery;
  /** What a row must meet to take any part. */
  everyEdge: Demand;
  /** The embeddings of each match. */
  symmetries: number;
  /** The position in the pattern of each edge whose row a match is listed with. */
  listedEdges: number[];
}

export function planRows(question: Question, conditions: PatternConditions, anchor?: number): RowPlan {
  const { session, pattern, induced, attributes } = question;
  const { own, inOrder, within, relatesRows } = conditions;
  const marksOf = markerOf(session, attributes);
  const hasArcs = session.dataset.record.directed !== false;

  const vertices = pattern.vertices.map(({ label }, at) => {
    const demand: Demand = { of: 'vertices', conditions: own.vertices[at]!, label };
    return { allowed: marksOf(demand), key: demandKey(demand) };
  });
  const all = withInducedBans(pattern, induced).map(({ from, to, directed = false, absent, label }, at) => {
    const demand: Demand = { of: 'rows', conditions: own.rows[at] ?? [], label };
    // In an undirected graph an arrow still tells two matches of vertices apart, as it does without conditions.
    const isArrow = directed && (hasArcs || !relatesRows);
    return {
      from,
      to,
      directed: directed && hasArcs,
      allowed: marksOf(demand),
      key: demandKey(demand),
      isArrow,
      absent,
      at,
    };
  });
  const [edges, bans] = [all.filter(({ absent }) => !absent), all.filter(({ absent }) => absent)];
  const slotOf = ({ of, at }: Part): number =>
    of === 'vertices' ? at : MOST_VERTICES + edges.findIndex((edge) => edge.at === at);

  const valuesOf = valueReader(session);
  const compared = conditions.comparisons.map((comparison) => {
    const { left, right, factor } = comparison;
    return {
      left: slotOf(left),
      right: slotOf(right),
      leftValues: valuesOf(left, left),
      rightValues: valuesOf(right, left),
      factor,
      outcomes: outcomesThatPass(comparison),
    };
  });

  const describe = (image: Permutation): string[] => [
    ...vertices.map(({ key }, at) => `${image[at]} ${key}`),
    ...all.map((edge) => {
      const ends = [image[edge.from], image[edge.to]];
      const name = edge.absent ? 'no' : relatesRows ? image[MOST_VERTICES + edges.indexOf(edge)] : 'some';
      return `${name} ${edge.isArrow ? ends.join('>') : ends.sort().join('-')} ${edge.key}`;
    }),
    ...conditions.comparisons.flatMap((one) =>
      spellings(one, image[slotOf(one.left)], image[slotOf(one.right)]),
    ),
  ];
  const rows = !relatesRows ? 'ignored' : inOrder ? 'pinned' : 'free';
  const { order, ascending, rivals } = breakSymmetries({ vertices: vertices.length, edges, rows }, describe);

  const ofCodes = (left: number, right: number, outcomes: number): SlotComparison => ({
    left,
    right,
    factor: 1,
    outcomes,
  });
  const apart = (edge: RowEdge, at: number): SlotComparison[] =>
    edges
      .slice(0, at)
      .flatMap(({ from, to }, earlier) =>
        joins(edge, from, to) ? ofCodes(MOST_VERTICES + earlier, MOST_VERTICES + at, BELOW | ABOVE) : [],
      );
  return {
    query: {
      vertices,
      edges,
      bans,
      comparisons: [
        ...ascending.map(([left, right]) => ofCodes(left, right, BELOW)),
        ...(rows === 'free' ? edges.flatMap(apart) : []),
        ...compared,
      ],
      rivals: Int32Array.from(rivals.flat()),
      inOrder,
      within,
      parallels: relatesRows ? 'each' : 'first',
      anchor,
    },
    everyEdge: { of: 'rows', conditions: conditions.everyEdge },
    symmetries: order,
    listedEdges: relatesRows ? edges.map(({ at }) => at) : [],
  };
}
