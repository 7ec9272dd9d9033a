import { areAdjacent, constraintsOf } from '../pattern/constraints.ts';
import { reachable } from '../pattern/pattern.ts';
import { Symmetry } from '../pattern/symmetry.ts';
import { patternOf, type LabelledShape } from './labelled-shape.ts';

type Edge = LabelledShape['edges'][number];

const compareTexts = (a = '', b = ''): number => Number(a > b) - Number(a < b);

function renumbered([from, to, ...label]: Edge, order: number[]): Edge {
  return [order.indexOf(from), order.indexOf(to), ...label];
}

/** The one numbering that all numberings of a shape turn into. Each vertex is joined to an earlier one. */
export function canonical(shape: LabelledShape): LabelledShape {
  const { labels, edges, directed } = shape;
  const constraints = constraintsOf(patternOf(shape), false);
  const ranked = new Symmetry(constraints)
    .canonicalOrder()
    .sort((a, b) => compareTexts(labels[a], labels[b]));
  const order = [ranked[0]!];
  for (const vertex of order)
    order.push(
      ...ranked.filter((other) => areAdjacent(constraints, vertex, other) && !order.includes(other)),
    );
  return {
    ...shape,
    labels: order.map((vertex) => labels[vertex]!),
    edges: edges
      .map((edge) => renumbered(edge, order))
      .map(([a, b, ...label]): Edge => (directed || a < b ? [a, b, ...label] : [b, a, ...label]))
      .sort((a, b) => a[1] - b[1] || a[0] - b[0] || compareTexts(a[2], b[2])),
  };
}

/** Of a canonical shape. */
export function keyOf({ labels, edges }: LabelledShape): string {
  return JSON.stringify([labels, edges]);
}

/** Every canonical shape with one more of these single edges, to a new vertex or between two of its own. */
export function* extensions(shape: LabelledShape, singles: LabelledShape[]): Generator<LabelledShape> {
  const { labels, edges } = shape;
  const present = new Set(edges.map((edge) => JSON.stringify(edge)));
  const placesFor = (label: string): number[] =>
    [...labels.keys(), labels.length].filter((at) => (labels[at] ?? label) === label);
  for (const single of singles) {
    const [tail, head, ...label] = single.edges[0]!;
    const [tailLabel, headLabel] = [single.labels[tail]!, single.labels[head]!];
    for (const from of placesFor(tailLabel)) {
      for (const to of placesFor(headLabel)) {
        const edge: Edge = shape.directed || from < to ? [from, to, ...label] : [to, from, ...label];
        const isMirror = !shape.directed && tailLabel === headLabel && from > to;
        if (from === to || isMirror || present.has(JSON.stringify(edge))) continue;
        const added = from === labels.length ? [tailLabel] : to === labels.length ? [headLabel] : [];
        yield canonical({ ...shape, labels: [...labels, ...added], edges: [...edges, edge] });
      }
    }
  }
}

/** Every connected shape with one edge fewer. A vertex goes with its last edge. */
export function* reductions({ labels, edges, directed }: LabelledShape): Generator<LabelledShape> {
  for (const dropped of edges) {
    const rest = edges.filter((edge) => edge !== dropped);
    const kept = [...new Set(rest.flatMap(([from, to]) => [from, to]))];
    const shape = {
      directed,
      labels: kept.map((vertex) => labels[vertex]!),
      edges: rest.map((edge) => renumbered(edge, kept)),
    };
    if (reachable(patternOf(shape)).size === kept.length) yield shape;
  }
}
