// Betweenness and harmonic closeness. Each is a sum with a term for every source, so a sample of the sources, scaled up,
// is unbiased, and the spread of its terms gives the margin. A few sources next to a vertex may owe it nearly all their
// paths. A sample that holds none of them shows no such spread, so betweenness's margin allows for them too.
import { rowLengths } from '../../../common/arrays.ts';
import type { DeviceCsr } from '../../../common/backend/handles.ts';
import type { RunContext } from '../../analysis.ts';
import { arcsOf } from '../path/arcs.ts';
import { refuseWeights } from '../solver/weights.ts';
import { chooseSources } from './sources.ts';
import type { Choice } from './spec.ts';

const NORMAL_95 = 1.96;
/** The share of its paths that such a source is taken to owe. With it, the margins held on the graphs of the benchmark. */
const UNSEEN_SHARE = 0.5;

export interface PathScores {
  columns: { scores: Float64Array; margins?: Float64Array };
  sample?: { sources: number; vertices: number };
}

export async function byPaths(context: RunContext, choice: Choice): Promise<PathScores> {
  const { rows, strengths, followsArcs } = arcsOf(context, choice);
  if (choice.weighted && !strengths)
    refuseWeights(
      context.dataset,
      (weight) => weight === 0,
      `${choice.measure} needs every length to be above 0`,
    );
  const backend = context.backend.native('the searches for shortest paths');
  const place = (side: 'outgoing' | 'incoming'): Promise<DeviceCsr> =>
    context.resident(`${side} arcs`, [followsArcs, choice.weighted, strengths], async (scope) =>
      scope.own(await backend.uploadCsr(rows(side))),
    );
  const incoming = await place('incoming');
  const outgoing = followsArcs ? await place('outgoing') : incoming;
  const { sources, isDeep, most, sizeAt } = chooseSources(context, rows('incoming'), choice);

  const vertices = incoming.rows;
  const [sums, squares] = [new Float64Array(vertices), new Float64Array(vertices)];
  const dependencies = choice.measure === 'betweenness';
  const onHost = await backend.sumPaths({
    // A search against the arcs finds each vertex's distance to the source.
    ...(dependencies ? { outgoing, incoming } : { outgoing: incoming, incoming: outgoing }),
    strengths,
    sources,
    isDeep,
    dependencies,
    sums,
    squares,
    onProgress: (fraction) => context.report({ stage: 'Searching for shortest paths', fraction }),
  });
  if (onHost > 0) backend.hostSteps?.add('the searches with more than 1e290 shortest paths');

  const unit = dependencies ? (followsArcs ? 1 : 1 / 2) : 1 / Math.max(vertices - 1, 1);
  const degrees = rowLengths(rows('incoming'));
  let estimated = 0;
  for (let vertex = 0; vertex < vertices; vertex++) {
    const [size, sum] = [sizeAt(vertex), sums[vertex]!];
    const drawn = Math.min(size, most);
    if (drawn < size) estimated++;
    const variance = drawn < size ? Math.max(0, squares[vertex]! - sum ** 2 / drawn) / (drawn - 1) : 0;
    sums[vertex] = (unit * size * sum) / drawn;
    const neighbours = dependencies ? Math.max(0, degrees[vertex]! - Number(!followsArcs)) : 0;
    const unseen = UNSEEN_SHARE * Math.min(neighbours, (3 * size) / drawn);
    squares[vertex] =
      unit * size * Math.sqrt((1 - drawn / size) * ((NORMAL_95 ** 2 * variance) / drawn + unseen ** 2));
  }
  if (estimated === 0) return { columns: { scores: sums } };
  return { columns: { scores: sums, margins: squares }, sample: { sources: most, vertices: estimated } };
}
