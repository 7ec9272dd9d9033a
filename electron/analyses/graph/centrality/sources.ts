// Which vertices to search from. A path never leaves its component, so each component is a sample of its own: a small
// one is searched from every vertex, and is exact however large the rest of the graph is.
import { rowLengths, type HostCsr } from '../../../common/arrays.ts';
import { randomWord } from '../../../common/random-word.ts';
import type { Session } from '../../analysis.ts';
import { countEach } from '../vertices/tally.ts';
import type { Choice } from './spec.ts';

/** Sources × (arcs + vertices) that are worth waiting for, if that makes the answer exact: some ten seconds. */
const EXACT_WORK = { cpu: 2 ** 34, cuda: 2 ** 39 };
/** Sources that lie apart share less of their work, and an estimate gains little from the last of them. */
const SAMPLED_SHARE = 1 / 4;
const WEIGHTED_COST = 12;
const LEAST_SOURCES = 256;

export interface Sources {
  sources: Int32Array;
  /** The most that any component gives. */
  most: number;
  /** The number of vertices in a vertex's component. */
  sizeAt(vertex: number): number;
}

export function chooseSources({ views, backend }: Session, graph: HostCsr, choice: Choice): Sources {
  const components = views.components(graph, 'weak');
  const sizes = countEach(components);
  const sizeAt = (vertex: number): number => sizes[components[vertex]!]!;

  function affordable(): number {
    const degrees = rowLengths(graph);
    let work = 0;
    for (let vertex = 0; vertex < degrees.length; vertex++) work += (degrees[vertex]! + 1) * sizeAt(vertex);
    const budget =
      EXACT_WORK[backend.name === 'cuda' ? 'cuda' : 'cpu'] / (choice.weighted ? WEIGHTED_COST : 1);
    if (work <= budget) return Infinity;
    return Math.max(
      LEAST_SOURCES,
      2 ** Math.floor(Math.log2((SAMPLED_SHARE * budget) / (graph.entries + graph.rows))),
    );
  }

  const most = choice.exact ? Infinity : (choice.sources ?? affordable());
  const [left, wanted] = [sizes.slice(), sizes.map((size) => (size > 1 ? Math.min(size, most) : 0))];
  // Each is taken with the chance of those still wanted among those still left, which makes every sample as likely.
  const sources = views.nearbyOrder(graph).filter((vertex) => {
    const component = components[vertex]!;
    const isTaken = (randomWord(choice.seed, vertex) / 2 ** 32) * left[component]!-- < wanted[component]!;
    if (isTaken) wanted[component]!--;
    return isTaken;
  });
  return { sources, most, sizeAt };
}
