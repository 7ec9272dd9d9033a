// Whether two columns draw on one set of ids, as the ends of edges do and users and items do not.
// Users and items that are both numbered from 1 share ids too, so what counts is sharing beyond chance.

/** One column's ids as codes that all the columns of its table share. An empty cell is −1. */
export interface CodedColumn {
  codes: Int32Array;
  /** How likely an id is to be found in the column by chance: near 1 for ids numbered without gaps, 0 for words. */
  density: number;
}

export interface Kinship {
  verdict: 'same' | 'apart' | 'unclear';
  /** The share of the smaller set of ids that is in the other. */
  overlap: number;
  /** Whether the ids of the second column are a good part of the first's, with none beside itself. */
  isClosed: boolean;
  /** The rows in which both have the same id. */
  loops: number;
}

/** A count that chance would give this many times is hardly ever 0. */
const SURE_BY_CHANCE = 7;
const ROWS_IN_ORDER = 20;

export function countsByCode(
  codes: Int32Array,
  size = codes.reduce((most, code) => Math.max(most, code + 1), 0),
): Int32Array {
  const counts = new Int32Array(size);
  for (let at = 0; at < codes.length; at++) if (codes[at]! >= 0) counts[codes[at]!]!++;
  return counts;
}

/** How many pairs are an id with itself, or also occur the other way round, and how many chance would give. */
function coincidences(
  a: Int32Array,
  b: Int32Array,
  inA: Int32Array,
  inB: Int32Array,
): Record<'loops' | 'mutual' | 'loopsByChance' | 'mutualByChance', number> {
  const [rows, size] = [a.length, inA.length];
  const found = { loops: 0, mutual: 0, loopsByChance: 0, mutualByChance: 0 };
  // The two directions of a pair differ in the last bit alone, so sorting brings them together.
  const keys = new Float64Array(rows);
  let pairs = 0;
  for (let row = 0; row < rows; row++) {
    const [from, to] = [a[row]!, b[row]!];
    if (from < 0 || to < 0) continue;
    found.loopsByChance += inB[from]! / rows;
    if (from === to) found.loops++;
    else {
      found.mutualByChance += Math.min(1, (inA[to]! * inB[from]!) / rows);
      keys[pairs++] = 2 * (Math.min(from, to) * size + Math.max(from, to)) + Number(from > to);
    }
  }
  const sorted = keys.subarray(0, pairs).sort();
  for (let at = 1; at < pairs; at++)
    if (sorted[at]! - sorted[at - 1]! === 1 && sorted[at]! % 2 === 1) found.mutual += 2;
  return found;
}

/** `rowsInOrder` is how many rows show that the first id is always the smaller, as in a list of undirected edges. */
export function weighKinship(a: CodedColumn, b: CodedColumn, rowsInOrder = 0): Kinship {
  const size = Math.max(countsByCode(a.codes).length, countsByCode(b.codes).length);
  const [inA, inB] = [countsByCode(a.codes, size), countsByCode(b.codes, size)];
  let [idsA, idsB, shared] = [0, 0, 0];
  for (let code = 0; code < size; code++) {
    if (inA[code]) idsA++;
    if (inB[code]) idsB++;
    if (inA[code] && inB[code]) shared++;
  }
  const overlap = shared / (Math.min(idsA, idsB) || 1);
  if (overlap < 0.02) return { verdict: 'apart', overlap, isClosed: false, loops: 0 };

  const { loops, mutual, loopsByChance, mutualByChance } = coincidences(a.codes, b.codes, inA, inB);
  const isClosed = shared === idsB && 3 * idsB >= idsA && loops === 0;
  const judged = (verdict: Kinship['verdict']): Kinship => ({ verdict, overlap, isClosed, loops });
  // One column is a copy of the other.
  if (loops > 0.9 * a.codes.length) return judged('unclear');
  const density = Math.max(a.density, b.density);
  if (density === 0) return judged(overlap >= 0.2 ? 'same' : 'unclear');
  if (shared >= 3 && overlap >= Math.max(0.3, 3 * density)) return judged('same');
  const avoidsLoops = loops <= loopsByChance / 2;
  const leastMutual = avoidsLoops ? 2 * mutualByChance : 5 * mutualByChance + a.codes.length / 10;
  if (mutual > leastMutual + 10) return judged('same');
  if (
    overlap >= 0.3 &&
    ((rowsInOrder >= ROWS_IN_ORDER && loops + mutual === 0) || loops + 1 <= loopsByChance / SURE_BY_CHANCE)
  )
    return judged('same');
  return judged(loops >= 2 && !avoidsLoops && loops <= 4 * loopsByChance + 2 ? 'apart' : 'unclear');
}
