// Eigenvector centrality is the leading eigenvector of Aᵀ, and HITS's authorities are that of Aᵀ·A, whose hubs are then
// A times them. Both come from PageRank's iteration, without its restart.
import type { DeviceCsr } from '../../../common/backend/handles.ts';
import { placeCsr } from '../../../common/backend/placement.ts';
import { InputError } from '../../../common/errors.ts';
import { formatQuantity } from '../../../common/format.ts';
import type { RunContext } from '../../analysis.ts';
import { POWER_TABLES, walkSizes } from '../memory.ts';
import { convergenceLog, convergenceOf, type Convergence } from '../solver/convergence-log.ts';
import { iterate } from '../solver/power.ts';
import { weightedGraph } from '../solver/weights.ts';
import type { Choice } from './spec.ts';

/** Without it, the scores of a bipartite graph or of a directed ring would swing for ever. */
const LAZINESS = 0.2;
/** What is left in a component that loses to another, as a share of all; and a score that is 0, beside the highest. */
const FADED = { component: 1e-6, score: 1e-14 };

export interface EigenScores extends Convergence {
  columns: { scores: Float64Array; hubs?: Float64Array };
}

/** Scales the highest to 1, and clears what is only the trace of the first guess. */
function tidy(x: Float64Array, components: Int32Array): Float64Array {
  const shares = new Float64Array(x.length);
  let highest = 0;
  for (let vertex = 0; vertex < x.length; vertex++) {
    shares[components[vertex]!]! += x[vertex]!;
    highest = Math.max(highest, x[vertex]!);
  }
  for (let vertex = 0; vertex < x.length; vertex++) {
    const score = x[vertex]! / highest;
    x[vertex] = score > FADED.score && shares[components[vertex]!]! > FADED.component ? score : 0;
  }
  return x;
}

export async function byEigenvector(context: RunContext, choice: Choice): Promise<EigenScores> {
  const { dataset, views } = context;
  const { name } = dataset.record;
  const { weighted } = choice;
  const directed = choice.directed && dataset.record.directed !== false;
  const { graph, totals } = weightedGraph(context, { directed, weighted });
  if (!totals.some((total) => total > 0))
    throw new InputError(
      `${name} has no edge ${weighted ? 'with a weight above 0 ' : ''}between two vertices, so none is central.`,
    );
  // Without direction, hubs and authorities are both the eigenvector.
  const hasTwoSides = choice.measure === 'hits' && directed;
  const isOneWay = directed && !hasTwoSides;
  if (isOneWay && views.components(graph, 'strong').every((lowest, vertex) => lowest === vertex))
    throw new InputError(
      `The arcs of ${name} form no cycle, so every eigenvector centrality along them is 0. Use PageRank or HITS, or turn direction off.`,
    );

  const backend = context.backend.native('the steps in float64');
  const { fixed, column } = walkSizes(graph.rows, graph.entries, POWER_TABLES);
  const place = (reversed: boolean): Promise<DeviceCsr> =>
    context.resident(
      reversed ? 'outgoing arcs' : 'incoming arcs',
      ['steps', directed, weighted],
      async (scope) =>
        scope.own(
          await placeCsr(
            backend,
            views.incomingArcs(dataset, { directed, weighted, reversed }),
            2 * fixed + column,
          ),
        ),
    );
  const [incoming, outgoing] = [await place(false), hasTwoSides && (await place(true))];
  const step = outgoing
    ? { matrix: outgoing, second: incoming, width: 1, laziness: 0 }
    : { matrix: incoming, width: 1, laziness: LAZINESS };
  const task = {
    ...choice,
    step,
    start: new Float64Array(graph.rows).fill(1 / graph.rows),
    hasRealEigenvalues: !isOneWay,
  };
  const { x, ...outcome } = await iterate(backend, task, convergenceLog(context, choice.tolerance, 0, 1));
  const oneStep = { ...task, step: { ...step, second: undefined }, start: x, maxIterations: 0 };
  const hubs = outgoing && (await iterate(backend, oneStep, () => undefined)).x;

  const components = views.components(graph, 'weak');
  const scores = tidy(x, components);
  const convergence = convergenceOf(choice, [outcome]);
  const zeros = hasTwoSides
    ? 0
    : scores.filter((score, vertex) => score === 0 && (isOneWay || totals[vertex]! > 0)).length;
  if (zeros > 0)
    convergence.notices.push(
      `${formatQuantity(zeros, 'vertex scores', 'vertices score')} 0, since this measure gives everything to the most tightly knit part of the graph and what it reaches. PageRank ranks every part.`,
    );
  if (choice.measure === 'hits' && !directed)
    convergence.notices.push(
      'Without direction, hubs and authorities are the same, and equal eigenvector centrality.',
    );
  return { ...convergence, columns: { scores, ...(hubs && { hubs: tidy(hubs, components) }) } };
}
