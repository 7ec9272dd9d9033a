// Betweenness and harmonic closeness. Each is a sum with a term for every source, so a sample of the sources, scaled up,
// is unbiased, and the spread of its terms gives the margin.
import type { DeviceCsr } from '../../../common/backend/handles.ts';
import type { RunContext } from '../../analysis.ts';
import { arcsOf } from '../path/arcs.ts';
import { refuseWeights } from '../solver/weights.ts';
import { chooseSources } from './sources.ts';
import type { Choice } from './spec.ts';

const NORMAL_95 = 1.96;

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
  const { sources, most, sizeAt } = chooseSources(context, rows('incoming'), choice);

  const vertices = incoming.rows;
  const [sums, squares] = [new Float64Array(vertices), new Float64Array(vertices)];
  const dependencies = choice.measure === 'betweenness';
  const onHost = await backend.sumPaths({
    // A search against the arcs finds each vertex's distance to the source.
    ...(dependencies ? { outgoing, incoming } : { outgoing: incoming, incoming: outgoing }),
    strengths,
    sources,
    dependencies,
    sums,
    squares,
    onProgress: (fraction) => context.report({ stage: 'Searching for shortest paths', fraction }),
  });
  if (onHost > 0) backend.hostSteps?.add('the searches with more than 1e290 shortest paths');

  const unit = dependencies ? (followsArcs ? 1 : 1 / 2) : 1 / Math.max(vertices - 1, 1);
  let estimated = 0;
  for (let vertex = 0; vertex < vertices; vertex++) {
    const [size, sum] = [sizeAt(vertex), sums[vertex]!];
    const drawn = Math.min(size, most);
    if (drawn < size) estimated++;
    const variance = drawn < size ? Math.max(0, squares[vertex]! - sum ** 2 / drawn) / (drawn - 1) : 0;
    sums[vertex] = (unit * size * sum) / drawn;
    squares[vertex] = NORMAL_95 * unit * size * Math.sqrt(((1 - drawn / size) * variance) / drawn);
  }
  if (estimated === 0) return { columns: { scores: sums } };
  return { columns: { scores: sums, margins: squares }, sample: { sources: most, vertices: estimated } };
}
