import { adjacentPairSumNames, anyPairSumNames } from '../../../common/backend/counting-ops.ts';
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

function isClique({ vertices, edges }: Shape): boolean {
  return edges.length === (vertices * (vertices - 1)) / 2;
}

/** For a connected shape, whose edges are each listed once: any of two to five vertices, a clique, or a star unless induced. */
export function hasFormula(shape: Shape, induced: boolean): boolean {
  return shape.vertices >= 2 && (shape.vertices <= 5 || isClique(shape) || (!induced && isStar(shape)));
}

/** The subgraphs of the session's graph that are copies of the shape, or undefined, at once, if it has no formula. */
export async function countByFormula(
  session: Session,
  shape: Shape,
  induced: boolean,
): Promise<bigint | undefined> {
  const { vertices } = shape;
  if (!hasFormula(shape, induced)) return undefined;
  if (vertices === 2) return BigInt(session.views.simpleGraph(session.dataset).entries / 2);
  const job = await jobOnDataset(session);
  if (isClique(shape)) return (await countCliques(job, vertices, vertices)).get(vertices) ?? 0n;
  if (!induced && isStar(shape)) return countStars(job.graph, vertices);
  return (await (induced ? countInduced : countSubgraphs)(job, [motifShaped(shape)!]))[0];
}

/** Whether its formula takes the pass over pairs of vertices, which is the dearest. */
export function needsPairs(shape: Shape): boolean {
  return [...adjacentPairSumNames, ...anyPairSumNames].some((key) => key === motifShaped(shape)?.key);
}

/** The same for several shapes that have formulas, not induced. The motifs among them share their passes. */
export async function countByFormulas(session: Session, shapes: Shape[]): Promise<bigint[]> {
  const motifs = shapes.map(motifShaped);
  const known = motifs.filter((motif) => motif !== undefined);
  const together = known.length > 0 ? await countSubgraphs(await jobOnDataset(session), known) : [];
  const counts: bigint[] = [];
  for (const [at, shape] of shapes.entries())
    counts.push(motifs[at] ? together.shift()! : (await countByFormula(session, shape, false))!);
  return counts;
}

/** Of the shapes that a formula counts at each vertex, fills `result` by code. False, at once, for any other. */
export async function countAtVerticesByFormula(
  session: Session,
  shape: Shape,
  result: BigUint64Array,
): Promise<boolean> {
  // A graph that WebGPU has ranked is of no use to the processor.
  if (session.backend.name === 'webgpu' || motifShaped(shape)?.key !== 'cycle4') return false;
  const { backend, graph } = await jobOnDataset(session);
  const stage = 'Counting for each vertex';
  const onProgress = (fraction: number): void => session.report({ stage, fraction });
  await backend.native(stage).countCyclesAtVertices({ graph, result, onProgress });
  return true;
}
