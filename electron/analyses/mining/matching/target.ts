import { CHUNK_LENGTH, type HostCsr } from '../../../common/arrays.ts';
import type { DeviceCsr } from '../../../common/backend/handles.ts';
import { placeCsr } from '../../../common/backend/placement.ts';
import type { StringTable } from '../../../common/dataset.ts';
import type { Link } from '../pattern/constraints.ts';
import type { Session } from '../../analysis.ts';
import type { DegreeClass, GraphFacts } from '../planner/problem.ts';
import type { Relation, VertexOrder, RelationChoice } from '../views.ts';

/** Degrees up to this are told apart exactly, since a pattern's vertex may need any of them. */
const EXACT_DEGREES = 32;
const CLASSES_IN_A_DOUBLING = 2;

/** The graph that plans run on, with what the planner must know of it. */
export interface Target {
  graph: DeviceCsr;
  rows: HostCsr;
  order: VertexOrder;
  facts: GraphFacts;
}

export type LabelChoice = Omit<RelationChoice, 'relations'>;

interface Profile {
  low: number;
  high: number;
  classes: DegreeClass[];
  topDegrees: [number, number];
}

function profileOf({ degrees }: VertexOrder, low: number, high: number): Profile {
  const sums: DegreeClass[] = [];
  let [greatest, second] = [0, 0];
  for (let start = low; start < high; start += CHUNK_LENGTH) {
    for (const degree of degrees.read(start, Math.min(CHUNK_LENGTH, high - start))) {
      const at =
        degree < EXACT_DEGREES
          ? degree
          : EXACT_DEGREES + Math.floor(CLASSES_IN_A_DOUBLING * Math.log2(degree / EXACT_DEGREES));
      const sum = (sums[at] ??= { degree: 0, count: 0 });
      sum.degree += degree;
      sum.count++;
      second = Math.max(second, Math.min(degree, greatest));
      greatest = Math.max(greatest, degree);
    }
  }
  const classes = sums.flatMap(({ degree, count }) => ({ degree: degree / count, count }));
  return { low, high, classes, topDegrees: [greatest, second] };
}

/** Gives each label's part of the numbering; an unknown label's is empty. */
function profiler(
  order: VertexOrder,
  texts: StringTable | undefined,
): (label: string | undefined) => Profile {
  const known = new Map([[undefined as string | undefined, profileOf(order, 0, order.codes.length)]]);
  return (label) => {
    if (!known.has(label)) {
      const code = texts?.codeOf(label!) ?? -1;
      const [low = 0, high = 0] = code < 0 ? [] : Array.from(order.labelStarts.read(code + 1, 2), Number);
      known.set(label, profileOf(order, low, high));
    }
    return known.get(label)!;
  };
}

/** Prepares the graph for patterns made of these links. `choice` names only the attributes that they use. */
export async function prepareTarget(session: Session, links: Link[], choice: LabelChoice): Promise<Target> {
  const { dataset, views, backend } = session;
  const textsOf = (owner: 'vertices' | 'rows', attribute: string | undefined): StringTable | undefined =>
    attribute === undefined ? undefined : views.labels(dataset, owner, attribute).texts;
  const edgeTexts = textsOf('rows', choice.edgeLabel);
  const keyOf = ({ direction, label }: Link): string => {
    const relation: Relation = { direction: dataset.record.directed === false ? 'either' : direction };
    if (label === undefined) return JSON.stringify(relation);
    const code = edgeTexts?.codeOf(label) ?? -1;
    // No edge has the code that follows the last.
    return JSON.stringify({ ...relation, label: code < 0 ? (edgeTexts?.length ?? 0) : code });
  };
  const keys = [...new Set(links.map(keyOf))].sort();
  if (keys.length === 0) keys.push(keyOf({ direction: 'either', absent: false }));
  const view = { ...choice, relations: keys.map((key) => JSON.parse(key) as Relation) };

  const order = views.vertexOrder(dataset, choice.label);
  const rows = views.relationRows(dataset, view);
  const graph = await session.resident('relation rows', view, async (scope) =>
    scope.own(await placeCsr(backend, rows)),
  );
  const profile = profiler(order, textsOf('vertices', choice.label));
  const { entries } = views.simpleGraph(dataset);
  const start = (relation: number): number => Number(rows.offsets.read(relation * rows.columns, 1)[0]);
  const shares = keys.map((_, at) => (start(at + 1) - start(at)) / Math.max(entries, 1));
  const relations = new WeakMap<Link, number>();
  const relation = (link: Link): number => {
    if (!relations.has(link)) relations.set(link, keys.indexOf(keyOf(link)));
    return relations.get(link)!;
  };
  const facts: GraphFacts = {
    entries,
    topDegrees: profile(undefined).topDegrees,
    degreeClasses: (label) => profile(label).classes,
    range(label, leastDegree) {
      const { low, high, classes } = profile(label);
      // Only the vertices of one label are in order of degree.
      if (label === undefined && choice.label !== undefined) return { low, high };
      return {
        low: classes.reduce((sum, { degree, count }) => sum + (degree < leastDegree ? count : 0), low),
        high,
      };
    },
    relation,
    share: (link) => shares[relation(link)]!,
  };
  return { graph, rows, order, facts };
}
