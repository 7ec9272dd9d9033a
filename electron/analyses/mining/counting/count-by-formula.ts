import type { Session } from '../../analysis.ts';
import { countCliques } from './count-cliques.ts';
import { countInduced, countSubgraphs } from './count-motifs.ts';
import { jobOnDataset } from './counting-job.ts';
import { countStars } from './gather-sums.ts';
import { motifShaped } from './motif-catalogue.ts';
import type { Shape } from './small-graphs.ts';

function isStar({ vertices, edges }: Shape): boolean {
  return (
    edges.length === vertices - 1 && edges[0]!.some((centre) => edges.every((edge) => edge.includes(centre)))
  );
}

/**
 * The subgraphs of the session's graph that are copies of a connected shape, whose edges are each listed once.
 * There is a formula for any shape of two to five vertices, any clique, and any star unless induced; for
 * other shapes the answer is undefined, at once.
 */
export async function countByFormula(
  session: Session,
  shape: Shape,
  induced: boolean,
): Promise<bigint | undefined> {
  const { vertices, edges } = shape;
  if (vertices < 2) return undefined;
  if (vertices === 2) return BigInt(session.views.simpleGraph(session.dataset).entries / 2);
  if (edges.length === (vertices * (vertices - 1)) / 2) {
    return (await countCliques(await jobOnDataset(session), vertices, vertices)).get(vertices) ?? 0n;
  }
  if (!induced && isStar(shape)) return countStars((await jobOnDataset(session)).graph, vertices);
  const motif = motifShaped(shape);
  if (!motif) return undefined;
  const [count] = await (induced ? countInduced : countSubgraphs)(await jobOnDataset(session), [motif]);
  return count;
}
