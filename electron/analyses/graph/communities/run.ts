// Modularity is the share of the weight that lies within communities, less `resolution` times the share that would
// if edges fell at random. Direction and self-loops take no part.
import { describer } from '../pagerank/top-scores.ts';
import { checkWeights } from '../solver/weights.ts';
import type { GroupTally } from '../structure-views.ts';
import { highest } from '../vertices/order.ts';
import type { Tie } from './community.ts';
import { marksOf } from './marks.ts';
import { findCommunities, membersOf, type Partition } from './partition.ts';
import type { Run } from './spec.ts';

/** A run's record describes so many. Every vertex's community is in its array. */
const MOST_DESCRIBED = 200;
const MOST_TIED = 50;
const MOST_TIES = 300;
const LEADERS = 5;

function sumsByGroup({ groups, sizes }: Partition, values: ArrayLike<number>): Float64Array {
  const sums = new Float64Array(sizes.length);
  for (let vertex = 0; vertex < groups.length; vertex++) sums[groups[vertex]!]! += values[vertex]!;
  return sums;
}

function sumOf(values: Float64Array): number {
  return values.reduce((sum, value) => sum + value, 0);
}

/** The heaviest first. */
function tiesOf({ tieEdges, tieWeights }: GroupTally, volumes: Float64Array, weighted: boolean): Tie[] {
  const [tied, total] = [Math.sqrt(tieEdges.length), sumOf(volumes)];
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
  if (weighted) checkWeights(dataset, choice, 'modularity has no meaning with a negative weight');
  const graph = views.incomingArcs(dataset, choice);
  const partition = await findCommunities(context, graph, { resolution, iterations, seed });
  const { groups, sizes } = partition;
  context.arrays.create('community', 'int32', [graph.rows]).write(
    0,
    groups.map((group) => group + 1),
  );

  context.report({ stage: 'Describing the communities' });
  const alone = sizes.reduce((count, size) => count + Number(size === 1), 0);
  const members = membersOf(partition, Math.min(sizes.length - alone, MOST_DESCRIBED));
  const tally = views.tallyGroups(graph, groups, Math.min(members.length, MOST_TIED));
  const edgeEnds = sumsByGroup(partition, tally.innerEdges);
  const [inner, volumes] = [
    sumsByGroup(partition, tally.innerWeights),
    sumsByGroup(partition, tally.weights),
  ];
  const total = sumOf(volumes) || 1;
  const inside = sumOf(inner) / total;
  const [marks, describe] = [marksOf(context, members), describer(dataset)];
  return {
    communities: sizes.length,
    modularity: inside - resolution * sumOf(volumes.map((volume) => (volume / total) ** 2)),
    inside,
    alone,
    vertices: graph.rows,
    largest: members.map((own, group) => ({
      community: group + 1,
      vertices: own.length,
      edges: edgeEnds[group]! / 2,
      density: edgeEnds[group]! / (own.length * (own.length - 1)),
      inside: inner[group]! / volumes[group]!,
      leaders: highest(
        new Float64Array(own).map((member) => tally.innerWeights[member]!),
        LEADERS,
      ).map((at) => describe(own[at]!)),
      marks: marks[group]!,
    })),
    ties: tiesOf(tally, volumes, weighted),
  };
};
