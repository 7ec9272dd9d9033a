// A program counts a pattern's homomorphisms: the maps of its vertices that keep its edges, where two may land on one.
// With nothing to keep apart, the parts of a pattern that meet only at fixed vertices are independent, and are summed by
// themselves and multiplied. Each expression is a sparse vector over the graph's vertices, and a function of some
// pattern vertices that loops around it have fixed.
import type { GraphFacts } from '../planner/problem.ts';
import type { PatternSums } from '../sum-views.ts';

export type Vector =
  /** 1 at the vertices of a label. */
  | { kind: 'range'; low: number; high: number }
  /** 1 at the neighbours of a fixed vertex. */
  | { kind: 'row'; vertex: number; relation: number }
  /** 1 at the common neighbours of two fixed vertices, if those are adjacent. `vertex` is the inner one. */
  | { kind: 'common'; vertex: number; outer: number }
  /** Its part at the vertices whose numbers are above, or below, that of a fixed vertex. */
  | { kind: 'above' | 'below'; vertex: number; parts: [Vector] }
  /** The second is the one that changes faster. Only it may be a range or a sum, which cannot be listed. */
  | { kind: 'product'; parts: [Vector, Vector] }
  /** The sum of the second part over the entries of the first, with `vertex` fixed at each and times its weight. */
  | { kind: 'gather'; vertex: number; parts: [Vector, Vector] }
  /** At each place that is asked for, the total of its part with `vertex` fixed there. */
  | { kind: 'sum'; vertex: number; parts: [Vector] }
  /** Its part, which lies within the row of `vertex`, remembered for each place of that vertex. */
  | { kind: 'kept'; vertex: number; parts: [Vector] };

/** A root in the range counts the product of the `sums` at it. */
export interface Program {
  low: number;
  high: number;
  sums: Vector[];
  /** Its counts may pass 64 bits. */
  wide: boolean;
}

const KINDS = ['range', 'row', 'product', 'gather', 'sum', 'kept', 'common', 'above', 'below'];

const binds = ({ kind }: Vector): boolean => kind === 'gather' || kind === 'sum';

/** The pattern vertices that must be fixed before it can be computed. */
function readBy(vector: Vector): number[] {
  if (vector.kind === 'range') return [];
  if (vector.kind === 'row') return [vector.vertex];
  if (vector.kind === 'common') return [vector.vertex, vector.outer];
  const read = vector.parts.flatMap(readBy);
  if (vector.kind === 'product') return read;
  return binds(vector) ? read.filter((one) => one !== vector.vertex) : [...read, vector.vertex];
}

export function readsTriangles(vector: Vector): boolean {
  return vector.kind === 'common' || ('parts' in vector && vector.parts.some(readsTriangles));
}

/** The same for vectors that differ only in what they call the vertices of their own loops. */
function spell(vector: Vector, names: Map<number, number>, depth = 1): string {
  if (vector.kind === 'range') return `${vector.low}-${vector.high}`;
  if (vector.kind === 'row') return `${names.get(vector.vertex)}>${vector.relation}`;
  if (vector.kind === 'common') return `${names.get(vector.outer)}&${names.get(vector.vertex)}`;
  const within = 'vertex' in vector && binds(vector) ? new Map(names).set(vector.vertex, -depth) : names;
  const owner = 'vertex' in vector ? within.get(vector.vertex) : '';
  return `${vector.kind}${owner}(${vector.parts.map((part) => spell(part, within, depth + 1)).join()})`;
}

/** The records of native/core/sums/program.h. Like parts, such as the two halves of a cycle, become one node. */
export function flatten({ sums, ...rest }: Program): Omit<PatternSums, 'rows' | 'bytes'> {
  const nodes: number[][] = [];
  const known = new Map<string, number>();
  let variables = 0;

  function add(vector: Vector, names: Map<number, number>): number {
    const key = spell(vector, names);
    if (known.has(key)) return known.get(key)!;
    const innermost = (vertices: number[]): number => Math.max(-1, ...vertices.map((one) => names.get(one)!));
    const read = readBy(vector);
    let fields: number[];
    if (vector.kind === 'range') fields = [0, vector.low, vector.high];
    else if (vector.kind === 'row') fields = [names.get(vector.vertex)!, vector.relation, 0];
    else if (vector.kind === 'common') fields = [names.get(vector.vertex)!, names.get(vector.outer)!, 0];
    else if (vector.kind === 'product') fields = [0, ...vector.parts.map((part) => add(part, names))];
    else if (!binds(vector)) {
      const outer = innermost(read.filter((one) => one !== vector.vertex));
      fields = [names.get(vector.vertex)!, add(vector.parts[0], names), outer];
    } else {
      const variable = variables++;
      const [first, second = 0] = vector.parts.map((part) =>
        add(part, new Map(names).set(vector.vertex, variable)),
      );
      fields = [variable, first!, second];
    }
    known.set(key, nodes.length);
    return nodes.push([KINDS.indexOf(vector.kind), innermost(read), ...fields]) - 1;
  }

  const tops = Int32Array.from(sums, (sum) => add(sum, new Map()));
  return { ...rest, tops, nodes: Int32Array.from(nodes.flat()) };
}

/** No connected pattern has more homomorphisms than the star of its size (Sidorenko, 1994). */
export function bitsOfCount(facts: GraphFacts, size: number): number {
  // A class holds degrees up to √2 times its mean.
  const bound = facts
    .degreeClasses(undefined)
    .reduce(
      (sum, { degree, count }) => sum + count * Math.min(1.5 * degree, facts.topDegrees[0]) ** (size - 1),
      1,
    );
  return Math.log2(bound) + 0.01;
}
