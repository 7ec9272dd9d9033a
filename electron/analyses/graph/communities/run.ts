// Modularity is the share of the weight that lies within communities, less `resolution` times the share that would
// if edges fell at random. Direction and self-loops take no part.
import { describer } from '../pagerank/top-scores.ts';
import { refuseWeights } from '../solver/weights.ts';
import type { GroupTally } from '../structure-views.ts';
import { countFromOne } from '../vertices/tally.ts';
import { highest } from '../vertices/order.ts';
import type { Tie } from './community.ts';
import { marksOf } from './marks.ts';
import { findCommunities } from './partition.ts';
import type { Run } from './spec.ts';

/** A run's record describes so many. Every vertex's community is in its array. */
const MOST_DESCRIBED = 200;
const MOST_TIED = 50;
const MOST_TIES = 300;
const LEADERS = 5;

function sumOf(values: Float64Array, factors?: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at]! * (factors ? factors[at]! : 1);
  return sum;
}

/** The heaviest first. */
function tiesOf({ tieEdges, tieWeights, volumes }: GroupTally, total: number, weighted: boolean): Tie[] {
  const tied = Math.sqrt(tieEdges.length);
  const once = tieWeights.map((weight, cell) => (Math.floor(cell / tied) < cell % tied ? weight : 0));
  return highest(once, MOST_TIES)
    .filter((cell) => once[cell]! > 0)
    .map((cell) => {
      const [from, to, weight] = [Math.floor(cell / tied), cell % tied, once[cell]!];
      const ratio = (weight * total) / (volumes[from]! * volumes[to]!);
      return { from: from + 1, to: to + 1, edges: tieEdges[cell]!, ...(weighted && { weight }), ratio };
    });
}

export const run: Run = async (context, { resolution, weighted, iterations, seed }) => {
  const { dataset, views } = context;
  const choice = { directed: false, weighted };
  context.report({ stage: 'Preparing the graph' });
  if (weighted)
    refuseWeights(dataset, (weight) => weight < 0, 'modularity has no meaning with a negative weight');
  const graph = views.incomingArcs(dataset, choice);
  const partition = await findCommunities(context, graph, { resolution, iterations, seed });
  const { groups, sizes } = partition;

  context.report({ stage: 'Describing the communities' });
  const firstAlone = sizes.indexOf(1);
  const alone = firstAlone < 0 ? 0 : sizes.length - firstAlone;
  const led = Math.min(sizes.length - alone, MOST_DESCRIBED);
  const tally = views.tallyGroups(graph, partition, {
    tied: Math.min(led, MOST_TIED),
    led,
    leadersEach: LEADERS,
  });
  const { innerEnds, innerWeights, volumes, leaders } = tally;
  const total = sumOf(volumes) || 1;
  const inside = sumOf(innerWeights) / total;
  const [marks, describe] = [marksOf(context, partition, led), describer(dataset)];
  context.arrays.create('community', 'int32', [graph.rows]).write(0, countFromOne(groups));
  return {
    communities: sizes.length,
    modularity: inside - (resolution * sumOf(volumes, volumes)) / total ** 2,
    inside,
    alone,
    vertices: graph.rows,
    largest: Array.from(sizes.subarray(0, led), (size, group) => ({
      community: group + 1,
      vertices: size,
      edges: innerEnds[group]! / 2,
      density: innerEnds[group]! / (size * (size - 1)),
      inside: innerWeights[group]! / volumes[group]!,
      leaders: Array.from(
        leaders.subarray(group * LEADERS, group * LEADERS + Math.min(size, LEADERS)),
        describe,
      ),
      marks: marks[group]!,
    })),
    ties: tiesOf(tally, total, weighted),
  };
};
