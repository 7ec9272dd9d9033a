import { areAdjacent, constraintsOf } from '../pattern/constraints.ts';
import { patternOfEdges, reachable } from '../pattern/pattern.ts';
import { Symmetry } from '../pattern/symmetry.ts';

type Edge = [number, number];

export interface LabelledShape {
  labels: string[];
  edges: Edge[];
}

/** For each label, those that a frequent edge joins it to. */
export type Partners = Map<string, Set<string>>;

/** The one numbering that all numberings of a shape turn into. Each vertex is joined to an earlier one. */
export function canonical({ labels, edges }: LabelledShape): LabelledShape {
  const constraints = constraintsOf(patternOfEdges(edges, labels), false);
  const ranked = new Symmetry(constraints)
    .canonicalOrder()
    .sort((a, b) => Number(labels[a]! > labels[b]!) - Number(labels[a]! < labels[b]!));
  const order = [ranked[0]!];
  for (const vertex of order)
    order.push(
      ...ranked.filter((other) => areAdjacent(constraints, vertex, other) && !order.includes(other)),
    );
  return {
    labels: order.map((vertex) => labels[vertex]!),
    edges: edges
      .map((edge) => edge.map((end) => order.indexOf(end)).sort((a, b) => a - b) as Edge)
      .sort((a, b) => a[1] - b[1] || a[0] - b[0]),
  };
}

/** Of a canonical shape. */
export function keyOf({ labels, edges }: LabelledShape): string {
  return JSON.stringify([labels, edges]);
}

/** Every shape with one more edge, to a new vertex or between two of its own. */
export function* extensions({ labels, edges }: LabelledShape, partners: Partners): Generator<LabelledShape> {
  for (const [from, label] of labels.entries()) {
    const allowed = partners.get(label)!;
    for (const other of allowed)
      yield { labels: [...labels, other], edges: [...edges, [from, labels.length]] };
    for (let to = from + 1; to < labels.length; to++) {
      const joined = edges.some(([a, b]) => a === from && b === to);
      if (!joined && allowed.has(labels[to]!)) yield { labels, edges: [...edges, [from, to]] };
    }
  }
}

/** Every connected shape with one edge fewer. A vertex goes with its last edge. */
export function* reductions({ labels, edges }: LabelledShape): Generator<LabelledShape> {
  for (const dropped of edges) {
    const rest = edges.filter((edge) => edge !== dropped);
    const kept = [...new Set(rest.flat())];
    const shape = {
      labels: kept.map((vertex) => labels[vertex]!),
      edges: rest.map(([a, b]): Edge => [kept.indexOf(a), kept.indexOf(b)]),
    };
    if (reachable(patternOfEdges(shape.edges, shape.labels)).size === kept.length) yield shape;
  }
}
