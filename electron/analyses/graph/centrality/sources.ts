// Which vertices to search from. A path never leaves its component, so each component is a sample of its own: a small
// one is searched from every vertex, and is exact however large the rest of the graph is.
import { rowLengths, type HostCsr } from '../../../common/arrays.ts';
import { randomWord } from '../../../common/random-word.ts';
import type { Session } from '../../analysis.ts';
import { countEach } from '../vertices/tally.ts';
import type { Choice } from './spec.ts';

/** The arcs that are worth following to make the answer exact: some ten seconds' work. An estimate gets a quarter. */
const EXACT_WORK = { cpu: 2 ** 34, cuda: 2 ** 37 };
/** Reaching a vertex costs as much as following this many arcs. */
const VERTEX_WORK = 32;
/** The searches of a batch share most of their work in a shallow graph, and too little in one this deep. */
const UNSHARED_DEPTH = 16;
const LEAST_SOURCES = 256;

export interface Sources {
  sources: Int32Array;
  isDeep: boolean;
  /** The most that any component gives. */
  most: number;
  /** The number of vertices in a vertex's component. */
  sizeAt(vertex: number): number;
}

export function chooseSources({ views, backend }: Session, graph: HostCsr, choice: Choice): Sources {
  const components = views.components(graph, 'weak');
  const sizes = countEach(components);
  const sizeAt = (vertex: number): number => sizes[components[vertex]!]!;

  const { order, depth } = views.nearbyOrder(graph);

  function affordable(): number {
    const degrees = rowLengths(graph);
    let work = 0;
    for (let vertex = 0; vertex < degrees.length; vertex++)
      work += (degrees[vertex]! + VERTEX_WORK) * sizeAt(vertex);
    const cost = choice.weighted ? 2 : Math.min(1, Math.max(depth, 4) / UNSHARED_DEPTH);
    const budget = EXACT_WORK[backend.name === 'cuda' ? 'cuda' : 'cpu'] / cost;
    if (work <= budget) return Infinity;
    const sources = budget / 4 / (graph.entries + VERTEX_WORK * graph.rows);
    return Math.max(LEAST_SOURCES, 2 ** Math.floor(Math.log2(sources)));
  }

  const most = choice.exact ? Infinity : (choice.sources ?? affordable());
  const [left, wanted] = [sizes.slice(), sizes.map((size) => (size > 1 ? Math.min(size, most) : 0))];
  // Each is taken with the chance of those still wanted among those still left, which makes every sample as likely.
  const sources = order.filter((vertex) => {
    const component = components[vertex]!;
    const isTaken = (randomWord(choice.seed, vertex) / 2 ** 32) * left[component]!-- < wanted[component]!;
    if (isTaken) wanted[component]!--;
    return isTaken;
  });
  return { sources, isDeep: depth > UNSHARED_DEPTH, most, sizeAt };
}
