// A program counts a pattern's homomorphisms: the maps of its vertices that keep its edges, where two may land on one.
// With nothing to keep apart, the parts of a pattern that meet only at fixed vertices are independent, and are summed by
// themselves and multiplied. Each expression is a sparse vector over the graph's vertices, and a function of some
// pattern vertices that loops around it have fixed.
import type { PatternSums } from '../sum-views.ts';

export type Vector =
  /** 1 at the vertices of a label. */
  | { kind: 'range'; low: number; high: number }
  /** 1 at the neighbours of a fixed vertex. */
  | { kind: 'row'; vertex: number; relation: number }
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
}

const KINDS = ['range', 'row', 'product', 'gather', 'sum', 'kept'];

/** The pattern vertices that must be fixed before it can be computed. */
function readBy(vector: Vector): number[] {
  if (vector.kind === 'range') return [];
  if (vector.kind === 'row') return [vector.vertex];
  const read = vector.parts.flatMap(readBy);
  return vector.kind === 'gather' || vector.kind === 'sum'
    ? read.filter((one) => one !== vector.vertex)
    : read;
}

/** The same for vectors that differ only in what they call the vertices of their own loops. */
function spell(vector: Vector, names: Map<number, number>, depth = 1): string {
  if (vector.kind === 'range') return `${vector.low}-${vector.high}`;
  if (vector.kind === 'row') return `${names.get(vector.vertex)}>${vector.relation}`;
  const binds = vector.kind === 'gather' || vector.kind === 'sum';
  const within = binds ? new Map(names).set(vector.vertex, -depth) : names;
  const owner = vector.kind === 'kept' ? names.get(vector.vertex) : '';
  return `${vector.kind}${owner}(${vector.parts.map((part) => spell(part, within, depth + 1)).join()})`;
}

/** The records of native/core/sums/program.h. Like parts, such as the two halves of a cycle, become one node. */
export function flatten({ low, high, sums }: Program): Pick<PatternSums, 'low' | 'high' | 'nodes' | 'tops'> {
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
    else if (vector.kind === 'product') fields = [0, ...vector.parts.map((part) => add(part, names))];
    else if (vector.kind === 'kept') {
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
  return { low, high, tops, nodes: Int32Array.from(nodes.flat()) };
}
