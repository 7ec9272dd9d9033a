// The harmonic solution (Zhu, Ghahramani and Lafferty, 2003): a label's score is 1 where it is known, 0 where another
// is, and elsewhere the mean of the neighbours' scores. Each label is a column, and only the best is kept of many.
import { uploadChunk } from '../../../common/backend/upload-chunk.ts';
import type { Run } from './spec.ts';
import { MOST_SCORED_LABELS } from './labels.ts';
import { formatQuantity } from '../../../common/format.ts';
import type { RunContext } from '../../analysis.ts';
import { knownLabels, type KnownLabels } from './known-labels.ts';
import { solveWalk, type Batch, type WalkTask } from '../solver/solver.ts';
import { weightedGraph } from '../solver/weights.ts';

const MOST_LISTED_LABELS = 1000;
/** Scores closer than this are tied, and the commoner label wins: rounding must not decide. */
const TIE = 1e-6;
/** A vertex's true scores sum to 1, which tests the answer however small its residual is. */
const SUM_SLACK = 1e-3;

/** Each vertex's best label so far, its score, and the sum of all its scores. */
type Winners = { labels: Int32Array; scores: Float32Array; sums: Float64Array };

function noWinners(vertices: number): Winners {
  const [labels, scores] = [new Int32Array(vertices).fill(-1), new Float32Array(vertices).fill(NaN)];
  return { labels, scores, sums: new Float64Array(vertices) };
}

function keepBest(
  { labels, scores, sums }: Winners,
  { first, width, x }: Batch,
  reached: Uint8Array,
  used: Int32Array,
): void {
  for (let vertex = 0; vertex < labels.length; vertex++) {
    if (!reached[vertex]) continue;
    for (let column = 0; column < width; column++) {
      const score = x[vertex * width + column]!;
      sums[vertex]! += score;
      if (labels[vertex]! >= 0 && score <= scores[vertex]! + TIE) continue;
      labels[vertex] = used[first + column]!;
      scores[vertex] = Math.max(0, Math.min(1, score));
    }
  }
}

/** 1 for each vertex whose component has a known label. */
function reachedVertices(components: Int32Array, known: Int32Array): Uint8Array {
  const reached = new Uint8Array(known.length);
  known.forEach((label, vertex) => label >= 0 && (reached[components[vertex]!] = 1));
  return reached.map((_, vertex) => reached[components[vertex]!]!);
}

function scoreSaver({ arrays }: RunContext, labels: number, reached: Uint8Array): (batch: Batch) => void {
  if (labels > MOST_SCORED_LABELS) return () => undefined;
  const stored = arrays.create('label-scores', 'float32', [labels, reached.length]);
  return ({ first, width, x }) => {
    const scores = new Float32Array(reached.length);
    for (let column = 0; column < width; column++) {
      for (let vertex = 0; vertex < scores.length; vertex++)
        scores[vertex] = reached[vertex] ? Math.max(0, Math.min(1, x[vertex * width + column]!)) : NaN;
      stored.write((first + column) * scores.length, scores);
    }
  };
}

function shareRight({ heldOut, given }: KnownLabels, guess: (vertex: number) => number): number | null {
  if (heldOut.length === 0) return null;
  return heldOut.filter((vertex) => guess(vertex) === given[vertex]).length / heldOut.length;
}

export const run: Run = async (context, parameters) => {
  const { backend, scope, views, arrays } = context;
  const { weighted, holdOut, seed, unknown } = parameters;
  const labels = knownLabels(context, parameters);
  const { attribute, texts, known, used, counts } = labels;
  const { graph, totals } = weightedGraph(context, { directed: false, weighted });
  const vertices = graph.rows;
  const reached = reachedVertices(views.components(graph, 'weak'), known);
  const rowScales = totals.map((total, vertex) => (reached[vertex] && known[vertex]! < 0 ? 1 / total : 0));
  const heaviest = totals.reduce((most, total) => Math.max(most, total), Number.MIN_VALUE);
  const balance = scope.own(
    await uploadChunk(backend, 'float32', new Float32Array(totals.map((total) => total / heaviest))),
  );
  const columnOf = new Int32Array(texts.length);
  used.forEach((label, column) => (columnOf[label] = column));
  let winners = noWinners(vertices);
  const countUnsure = (): number =>
    winners.sums.filter((sum, vertex) => reached[vertex] && Math.abs(sum - 1) > SUM_SLACK).length;
  const saveScores = scoreSaver(context, used.length, reached);

  const task: Omit<WalkTask, 'host'> = {
    ...parameters,
    walk: { graph, rowScales, columnScales: new Float64Array(vertices).fill(1) },
    key: ['propagate', attribute, weighted, holdOut, seed, unknown],
    columns: used.length,
    balance,
    begin({ first, width, x, rightSide }) {
      known.forEach((label, vertex) => {
        const column = label < 0 ? -1 : columnOf[label]! - first;
        if (column >= 0 && column < width) x[vertex * width + column] = 1;
      });
      rightSide.set(x);
    },
    finish(batch) {
      keepBest(winners, batch, reached, used);
      saveScores(batch);
    },
  };
  let convergence = await solveWalk(context, { ...task, host: 'finishes' });
  // Behind a very light edge, a wrong answer leaves almost no residual.
  if (convergence.converged && countUnsure() > 0) {
    winners = noWinners(vertices);
    const unrecorded = { ...context, record() {} };
    const again = await solveWalk(unrecorded, { ...task, host: 'alone' });
    convergence = { ...again, iterations: convergence.iterations + again.iterations };
  }
  arrays.create('label', 'int32', [vertices]).write(0, winners.labels);
  arrays.create('known-label', 'int32', [vertices]).write(0, known);
  arrays.create('confidence', 'float32', [vertices]).write(0, winners.scores);

  const sizes = { known: 0, predicted: 0, unreached: 0 };
  const predicted = new Int32Array(texts.length);
  const unsure = countUnsure();
  winners.labels.forEach((label, vertex) => {
    sizes[known[vertex]! >= 0 ? 'known' : label >= 0 ? 'predicted' : 'unreached']++;
    if (known[vertex]! < 0 && label >= 0) predicted[label]!++;
  });
  if (unsure > 0 && convergence.converged) {
    convergence.converged = false;
    convergence.notices.push(
      `Not converged: the scores of ${formatQuantity(unsure, 'vertex', 'vertices')} do not sum to 1, as the known labels are behind very light edges. Run without weights.`,
    );
  }
  if (labels.placeholders.length > 0)
    convergence.notices.push(
      `A vertex with ${labels.placeholders.map((text) => `"${text}"`).join(' or ')} as its ${attribute} counts as unlabelled.`,
    );
  if (sizes.known === vertices)
    convergence.notices.push(
      'Every vertex has a label already. Hold out a share to test how well they spread.',
    );

  return {
    ...sizes,
    heldOut: labels.heldOut.length,
    accuracy: shareRight(labels, (vertex) => winners.labels[vertex]!),
    baselineAccuracy: shareRight(labels, () => used[0]!),
    attribute,
    labelCount: used.length,
    ...convergence,
    labels: Array.from(used.subarray(0, MOST_LISTED_LABELS), (label) => ({
      label: texts.get(label),
      known: counts[label]!,
      predicted: predicted[label]!,
    })),
  };
};
