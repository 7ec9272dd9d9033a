import type { DeviceCsr, Floats } from '../../../../common/backend/handles.ts';
import type { Aggregator } from '../parameters.ts';
import type { Tape } from '../autograd/tape.ts';

/** The edges that one layer reads. Its targets are the first of its sources. */
export interface Hop {
  targets: number;
  /** A row for each target and rating level, and a column for each source. */
  matrix: DeviceCsr;
  /** For sum and mean, one for each entry. For max and attention, each row's share of its target's edges. */
  weights: Floats;
  /** The weighted matrix is its own transpose. */
  isSymmetric?: boolean;
  /** What each target's edges are like, before any is read: see `profilesOf`. */
  profiles(): Promise<Floats>;
  /** For attention: 0 for each entry that is left out, and else 1. */
  kept?: Floats;
  /** `matrix` has rows only for the side that begins at node `first`, and the other side reads it backward. */
  oneSide?: { first: number; backwardWeights: Floats };
}

export interface HopEdges {
  matrix: DeviceCsr;
  levels: number;
  /** The source that the first row belongs to. */
  first?: number;
  /** Each source's edges in the whole graph, and each target's at each level, less those that are left out. */
  degrees: Int32Array;
  counts: Int32Array;
  /** For each level, the most that were drawn from a row; below 0, all. */
  fanOuts?: readonly number[];
  /** 0 for each entry that is left out, and else 1. */
  kept?: Floats;
}

export function isLinear(aggregator: Aggregator): boolean {
  return aggregator === 'sum' || aggregator === 'mean';
}

/** An edge weighs its target's factor times its source's: 1/√(both degrees) for a sum, and else 1/the target's. */
function factorsOf(aggregator: Aggregator, degrees: Int32Array): Record<'target' | 'source', Float32Array> {
  const target = new Float32Array(degrees.length);
  for (let node = 0; node < degrees.length; node++) {
    const degree = degrees[node]!;
    if (degree > 0) target[node] = 1 / (aggregator === 'sum' ? Math.sqrt(degree) : degree);
  }
  return { target, source: aggregator === 'sum' ? target : new Float32Array(degrees.length).fill(1) };
}

export function profileWidth(levels: number): number {
  return levels + 3;
}

/**
 * For each target: each level's share of its edges, shrunk when they are few; two measures of their number; and a
 * 1, for a bias. A normalised sum blurs these, and a network is slow to recover them. Each is of about unit size.
 */
function profilesOf({ levels, degrees, counts }: HopEdges, targets: number): Float32Array {
  const profiles = new Float32Array(targets * profileWidth(levels));
  for (let node = 0, at = 0; node < targets; node++) {
    const degree = degrees[node]!;
    const share = 2 / (degree + 3);
    for (let level = 0; level < levels; level++) profiles[at++] = share * counts[node * levels + level]!;
    profiles[at++] = Math.log1p(degree) / 2 - 1.5;
    profiles[at++] = 2 / Math.sqrt(degree + 1);
    profiles[at++] = 1;
  }
  return profiles;
}

function forEachRow(
  { matrix, levels, counts, first = 0 }: HopEdges,
  value: (node: number, count: number, level: number) => number,
): Float32Array {
  const values = new Float32Array(matrix.rows);
  for (let row = 0, node = first; row < values.length; node++)
    for (let level = 0; level < levels; level++, row++)
      values[row] = value(node, counts[node * levels + level]!, level);
  return values;
}

async function entryWeights(
  tape: Tape,
  { matrix, kept }: HopEdges,
  byRow: Float32Array,
  byColumn: Float32Array,
): Promise<Floats> {
  const [rowTable, columnTable] = [await tape.constant(byRow), await tape.constant(byColumn)];
  const result = await tape.scratch(matrix.entries);
  await tape.backend.edgeScore({ matrix, width: 1, rowTable, columnTable, score: 'dot', result });
  if (kept) await tape.backend.elementwise({ operation: 'multiply', left: result, right: kept, result });
  return result;
}

/** A maximum takes no weights, so each entry that is left out is pointed at one more column, which never wins. */
async function divert(tape: Tape, matrix: DeviceCsr, kept: Floats): Promise<DeviceCsr> {
  const { backend, scope } = tape;
  const { columns, entries, offsets } = matrix;
  const result = await tape.scratch(entries);
  await backend.convert({ source: matrix.indices, target: result });
  await backend.elementwise({ operation: 'subtract', left: result, right: columns, factor: kept, result });
  await backend.elementwise({ operation: 'add', left: result, right: columns, result });
  const indices = scope.own(await backend.allocate('int32', entries));
  await backend.convert({ source: result, target: indices });
  return scope.own(await backend.assembleCsr({ columns: columns + 1, offsets, indices }));
}

/** Weighs the edges as if those left out had never been, and scales a sample up to the list that it was drawn from. */
export async function weighHop(tape: Tape, aggregator: Aggregator, edges: HopEdges): Promise<Hop> {
  const { matrix, levels, first, degrees, fanOuts, kept } = edges;
  const { target, source } = factorsOf(aggregator, degrees);
  const targets = first === undefined ? matrix.rows / levels : matrix.columns;
  let profiles: Promise<Floats> | undefined;
  const shared = {
    targets,
    matrix,
    profiles: () => (profiles ??= tape.constant(profilesOf(edges, targets))),
  };
  if (!isLinear(aggregator)) {
    const weights = await tape.constant(forEachRow(edges, (node, count) => target[node]! * count));
    if (aggregator === 'max' && kept) return { ...shared, weights, matrix: await divert(tape, matrix, kept) };
    return { ...shared, weights, kept };
  }
  const byRow =
    levels === 1 && !fanOuts && first === undefined
      ? target.subarray(0, targets)
      : forEachRow(edges, (node, count, level) =>
          fanOuts && fanOuts[level]! > 0
            ? target[node]! * Math.max(1, count / fanOuts[level]!)
            : target[node]!,
        );
  const weights = await entryWeights(tape, edges, byRow, source);
  if (first === undefined) return { ...shared, weights };
  const backwardWeights =
    aggregator === 'sum'
      ? weights
      : await entryWeights(
          tape,
          edges,
          forEachRow(edges, (node) => source[node]!),
          target,
        );
  return { ...shared, weights, oneSide: { first, backwardWeights } };
}
