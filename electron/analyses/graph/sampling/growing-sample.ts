import { MOST_SAMPLED_EDGES, MOST_SAMPLED_VERTICES } from '../../../common/graphs/exploration.ts';
import type { SampledEdge } from '../../../common/graphs/graph-sample.ts';
import type { DrawnList } from './typed-graph.ts';
import { INWARD, OUTWARD } from './views.ts';

/** Whether edges may bring new vertices, or must end in the sample. */
export type Reach = 'outward' | 'within';

interface Member {
  position: number;
  hop: number;
  /** How often it has been expanded. */
  turns: number;
  /** Those of its edges that its last turn did not draw. */
  undrawn: number;
  /** Its last turn's edges, as `edgeKey`s. */
  drawn: Set<number>;
}

/** The same for both ends of an edge. */
export function edgeKey(one: number, other: number, type: number): number {
  return (type * MOST_SAMPLED_VERTICES + Math.min(one, other)) * MOST_SAMPLED_VERTICES + Math.max(one, other);
}

/** The vertices and edges found so far, up to the most that a sample may have. */
export class GrowingSample {
  /** By code, in the order that they were reached. */
  readonly members = new Map<number, Member>();
  readonly edges = new Map<number, SampledEdge>();
  truncated = false;
  readonly #hidden: Set<number>;

  constructor(hidden: number[]) {
    this.#hidden = new Set(hidden);
  }

  /** Whether edges with this reach are no longer worth drawing. */
  isFull(reach: Reach): boolean {
    return this.truncated && (reach === 'outward' || this.edges.size === MOST_SAMPLED_EDGES);
  }

  /** Undefined if the vertex is hidden, or there is no room for it. */
  add(code: number, hop: number): Member | undefined {
    if (this.members.has(code) || this.#hidden.has(code)) return this.members.get(code);
    if (this.members.size === MOST_SAMPLED_VERTICES || this.edges.size === MOST_SAMPLED_EDGES) {
      this.truncated = true;
      return undefined;
    }
    this.members.set(code, { position: this.members.size, hop, turns: 0, undrawn: 0, drawn: new Set() });
    return this.members.get(code);
  }

  join(code: number, { neighbours, types, ways, available }: DrawnList, reach: Reach): void {
    const member = this.members.get(code)!;
    if (reach === 'outward') {
      member.turns++;
      member.undrawn = available - neighbours.length;
      member.drawn.clear();
    }
    neighbours.forEach((neighbour, at) => {
      const other = reach === 'outward' ? this.add(neighbour, member.hop + 1) : this.members.get(neighbour);
      if (!other) return;
      const key = edgeKey(member.position, other.position, types[at]!);
      const way = ways[at]!;
      const [source, target] = way & OUTWARD ? [member, other] : [other, member];
      const bothWays = way === (OUTWARD | INWARD);
      const known = this.edges.get(key);
      if (reach === 'outward') member.drawn.add(key);
      if (known) known.bothWays ||= bothWays || known.source !== source.position;
      else if (this.edges.size === MOST_SAMPLED_EDGES) this.truncated = true;
      else
        this.edges.set(key, { source: source.position, target: target.position, bothWays, type: types[at]! });
    });
  }

  /** By position: whether the vertex has edges that neither it nor their other ends drew. */
  incomplete(ways: number): boolean[] {
    const members = [...this.members.values()];
    const missing = members.map(({ undrawn }) => undrawn);
    for (const [key, { source, target, bothWays }] of this.edges) {
      if ((bothWays || ways & OUTWARD) && !members[source]!.drawn.has(key)) missing[source]!--;
      if ((bothWays || ways & INWARD) && !members[target]!.drawn.has(key)) missing[target]!--;
    }
    return missing.map((count) => count > 0);
  }
}
