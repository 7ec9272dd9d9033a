// Conditions that each concern one edge or one vertex, turned into a smaller graph for the engine that has no
// conditions. Those on every edge only drop rows. For the others, each distinct kind of pattern edge, with the
// conditions on its two ends and between them, becomes an edge label, and a row is copied once for each kind that it fits.
import { chunksOf } from '../../../common/arrays.ts';
import type { Dataset, StringTable } from '../../../common/dataset.ts';
import type { Session } from '../../analysis.ts';
import type { LabelChoice } from '../matching/target.ts';
import { hasOwnConditions, type Comparison, type PatternConditions } from '../pattern/conditions.ts';
import { constraintsOf } from '../pattern/constraints.ts';
import type { Pattern, PatternEdge } from '../pattern/pattern.ts';
import type { PickedRows } from '../views.ts';
import { spellings, testOf, valueReader } from './comparisons.ts';
import { demandKey, markerOf, type Demand, type Marker } from './marks.ts';

export interface Question {
  session: Session;
  pattern: Pattern;
  induced: boolean;
  attributes: LabelChoice;
}

const KIND = 'kind of edge';

/** What a row must meet, and its two ends. `turns` lets it stand for the reverse arc too. */
interface Kind {
  demands: [row: Demand, from: Demand, to: Demand];
  turns: boolean;
  /** Comparisons of its ends, each with whether its left is the source. */
  between?: [comparison: Comparison, isForward: boolean][];
}

/** The pattern's edges, and then those that it must lack in order to be induced. */
export function withInducedBans({ vertices, edges }: Pattern, induced: boolean): PatternEdge[] {
  if (!induced) return edges;
  const { links } = constraintsOf({ vertices, edges: edges.filter(({ absent }) => !absent) }, true);
  const bans = links.flatMap((row, from) =>
    row.flatMap((own, to) =>
      own
        .filter(
          ({ absent, direction }) => absent && (direction === 'either' ? from < to : direction === 'out'),
        )
        .map(({ direction }) => ({ from, to, absent: true, directed: direction === 'out' })),
    ),
  );
  return [...edges, ...bans];
}

/** `labelOf` is given a kind's position and a row. */
function pick(
  session: Session,
  marksOf: Marker,
  kinds: Kind[],
  labelOf: (kind: number, row: number) => number,
): PickedRows<Int32Array> {
  const { dataset, cancel } = session;
  const valuesOf = valueReader(session);
  const fitsOf = ({ demands, between = [] }: Kind): ((from: number, to: number) => boolean) => {
    const [, tails, heads] = demands.map(marksOf);
    return between.reduce<(from: number, to: number) => boolean>(
      (fits, [comparison, isForward]) => {
        const holds = testOf(comparison, valuesOf);
        return (from, to) => fits(from, to) && (isForward ? holds(from, to) : holds(to, from));
      },
      (from, to) => tails?.[from] !== 0 && heads?.[to] !== 0,
    );
  };
  const tests = kinds.map(fitsOf);
  function each(take: (from: number, to: number, kind: number, row: number) => void): void {
    for (const [sources, start] of chunksOf(dataset.from, cancel)) {
      const targets = dataset.to.read(start, sources.length);
      kinds.forEach(({ demands, turns }, kind) => {
        const [rows, fits] = [marksOf(demands[0]), tests[kind]!];
        for (let at = 0; at < sources.length; at++) {
          if (rows && !rows[start + at]) continue;
          const [from, to] = [sources[at]!, targets[at]!];
          if (fits(from, to)) take(from, to, kind, start + at);
          if (turns && fits(to, from)) take(to, from, kind, start + at);
        }
      });
    }
  }
  let count = 0;
  each(() => count++);
  const picked = { from: new Int32Array(count), to: new Int32Array(count), labels: new Int32Array(count) };
  let next = 0;
  each((from, to, kind, row) => {
    picked.from[next] = from;
    picked.to[next] = to;
    picked.labels[next++] = labelOf(kind, row);
  });
  return picked;
}

function sessionOn(
  session: Session,
  key: unknown,
  rows: () => PickedRows<Int32Array>,
  labels: { attribute?: string; texts?: StringTable; directed?: boolean },
): Session {
  const { dataset, views } = session;
  const id = JSON.stringify([dataset.record.id, key]);
  const { from, to, labels: codes } = views.pickedRows(id, rows);
  const { attribute, texts, directed } = labels;
  const narrowed: Dataset = {
    record: { ...dataset.record, id, directed, rows: from.length, hasValue: false, hasTime: false },
    from,
    to,
    value: undefined,
    givenValue: undefined,
    time: undefined,
    ids: (domain) => dataset.ids(domain),
    attribute: (owner, name) =>
      owner === 'rows' && name === attribute
        ? { type: 'text', codes, texts: texts! }
        : dataset.attribute(owner, name),
  };
  return {
    ...session,
    dataset: narrowed,
    resident: (slot, own, build) => session.resident(slot, [id, own], build),
  };
}

const ANY_VERTEX: Demand = { of: 'vertices', conditions: [] };

function withoutFailingRows(question: Question, { everyEdge }: PatternConditions): Question {
  const {
    session,
    attributes: { edgeLabel },
  } = question;
  const { dataset, views } = session;
  const row: Demand = { of: 'rows', conditions: everyEdge };
  const labels = edgeLabel === undefined ? undefined : views.labels(dataset, 'rows', edgeLabel);
  const rows = (): PickedRows<Int32Array> => {
    const codes = labels?.codes.read();
    const kind: Kind = { demands: [row, ANY_VERTEX, ANY_VERTEX], turns: false };
    return pick(session, markerOf(session), [kind], (_, at) => codes?.[at] ?? -1);
  };
  const reading = { attribute: edgeLabel, texts: labels?.texts, directed: dataset.record.directed };
  return { ...question, session: sessionOn(session, [demandKey(row), edgeLabel], rows, reading) };
}

function numerals(length: number): StringTable {
  const all = Array.from({ length }, (_, code) => String(code));
  return {
    length,
    get: (code) => all[code]!,
    slice: (start = 0, count = length) => all.slice(start, start + count),
    codeOf: (text) => all.indexOf(text),
  };
}

function withKindsAsLabels(question: Question, { everyEdge, own, comparisons }: PatternConditions): Question {
  const { session, pattern, induced, attributes } = question;
  const kinds = new Map<string, Kind>();
  const edges = withInducedBans(pattern, induced).map((edge, at): PatternEdge => {
    const demandOn = (end: number): Demand => ({
      ...ANY_VERTEX,
      conditions: edge.absent ? [] : own.vertices[end]!,
    });
    const between = comparisons.filter(({ along }) => along.includes(at));
    const keyOf = (end: number): string => {
      const spelt = between.flatMap((one) => spellings(one, one.left.at === end, one.right.at === end));
      return JSON.stringify([demandKey(demandOn(end)), ...[...new Set(spelt)].sort()]);
    };
    const [ofFrom, ofTo] = [edge.from, edge.to].map(keyOf);
    // An edge whose ends differ becomes an arc, always from the same kind of end.
    const directed = edge.directed || ofFrom !== ofTo;
    const [from, to] = !edge.directed && ofFrom! > ofTo! ? [edge.to, edge.from] : [edge.from, edge.to];
    const kind: Kind = {
      demands: [
        { of: 'rows', conditions: [...everyEdge, ...(own.rows[at] ?? [])], label: edge.label },
        demandOn(from),
        demandOn(to),
      ],
      turns: directed && (!edge.directed || session.dataset.record.directed === false),
      between: between.map((one) => [one, one.left.at === from]),
    };
    const key = JSON.stringify([kind.demands.map(demandKey), keyOf(from), kind.turns, !!edge.directed]);
    kinds.set(key, kind);
    return { from, to, directed, absent: edge.absent, label: String([...kinds.keys()].indexOf(key)) };
  });
  const rows = (): PickedRows<Int32Array> =>
    pick(session, markerOf(session, attributes), [...kinds.values()], (kind) => kind);
  const reading = { attribute: KIND, texts: numerals(kinds.size), directed: true };
  return {
    session: sessionOn(session, [[...kinds.keys()], attributes.edgeLabel], rows, reading),
    pattern: { vertices: pattern.vertices, edges },
    induced: false,
    attributes: { ...attributes, edgeLabel: KIND },
  };
}

/** The same matches, with the same vertices, as a question without conditions. */
export function narrowed(question: Question, conditions: PatternConditions): Question {
  if (hasOwnConditions(conditions)) return withKindsAsLabels(question, conditions);
  return conditions.everyEdge.length > 0 ? withoutFailingRows(question, conditions) : question;
}
