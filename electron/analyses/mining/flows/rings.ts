// Rings come from the search over rows, which lists *rounds*: each first payment, with only the earliest row to each
// next account. That leaves the most time for the rest, so it misses no ring, and parallel rows do not multiply the work.
import { InputError } from '../../../common/errors.ts';
import { formatCount } from '../../../common/format.ts';
import type { Progress } from '../../../common/progress.ts';
import type { Session } from '../../analysis.ts';
import { defaultTuning } from '../matching/job.ts';
import type { RowPlan } from '../rows/query.ts';
import { STEP, streamRowMatches } from '../rows/search.ts';
import type { Group, Groups, Search } from './groups.ts';

const MOST_RINGS = 1_000_000;
const MOST_ROUNDS = 10_000_000;

function ringPlan(size: number, { everyEdge, within }: Search): RowPlan {
  const edges = Array.from({ length: size }, (_, from) => ({ from, to: (from + 1) % size, directed: true }));
  const plain = { bans: [], comparisons: [], rivals: new Int32Array() };
  return {
    query: { vertices: edges.map(() => ({})), edges, ...plain, inOrder: true, within, parallels: 'earliest' },
    everyEdge: { of: 'rows', conditions: everyEdge },
    symmetries: 1,
    listedEdges: [...edges.keys()],
  };
}

/** The rings met so far, each from its lowest account. Until they are laid out, `end` counts their rows. */
class RingTable {
  readonly groups: Group[] = [];
  readonly #firstOfHash = new Map<number, number>();
  readonly #nextOfHash: (number | undefined)[] = [];

  /** The number of the ring that the round of this size at `start` goes round. */
  note(codes: Int32Array, start: number, size: number): number {
    let lowest = 0;
    for (let at = 1; at < size; at++) if (codes[start + at]! < codes[start + lowest]!) lowest = at;
    const account = (at: number): number => codes[start + ((lowest + at) % size)]!;
    let hash = 0;
    for (let at = 0; at < size; at++) hash = Math.imul(hash ^ account(at), 0x9e3779b1) >>> 2;
    const first = this.#firstOfHash.get(hash);
    for (let ring = first; ring !== undefined; ring = this.#nextOfHash[ring]) {
      const group = this.groups[ring]!;
      if (group.size !== size || !group.accounts.every((code, at) => code === account(at))) continue;
      group.end += size;
      return ring;
    }
    this.#firstOfHash.set(hash, this.#nextOfHash.push(first) - 1);
    const accounts = Array.from({ length: size }, (_, at) => account(at));
    return this.groups.push({ accounts, size, start: 0, end: size }) - 1;
  }
}

interface Rounds {
  rings: Int32Array;
  rows: Int32Array;
}

function layOut(groups: Group[], batches: Rounds[]): Groups {
  let total = 0;
  for (const group of groups) {
    total += group.end;
    group.start = group.end = total - group.end;
  }
  const all = new Int32Array(total);
  for (const { rings, rows } of batches) {
    let next = 0;
    for (const ring of rings) {
      const group = groups[ring]!;
      for (let at = 0; at < group.size; at++) all[group.end++] = rows[next++]!;
    }
  }
  return { groups, rows: all };
}

function tooMany(what: string): InputError {
  return new InputError(
    `There are over ${what}. Ask for a shorter window, smaller rings or larger amounts, or count them as a pattern.`,
  );
}

export async function findRings(session: Session, search: Search, upTo: number): Promise<Groups> {
  const table = new RingTable();
  const batches: Rounds[] = [];
  const least = Math.max(search.atLeast, 2);
  let rounds = 0;
  for (let size = least; size <= upTo; size++) {
    const report = ({ fraction = 0 }: Progress): void =>
      session.report({
        stage: `Finding rings of ${size}`,
        fraction: (size - least + fraction) / (upTo - least + 1),
        count: String(table.groups.length),
      });
    const found = streamRowMatches({ ...session, report }, ringPlan(size, search), defaultTuning);
    for await (const { codes, rows, fraction } of found) {
      const rings = new Int32Array(codes.length / size).map((_, at) => table.note(codes, at * size, size));
      batches.push({ rings, rows: rows! });
      rounds += rings.length;
      if (table.groups.length > MOST_RINGS) throw tooMany(`${formatCount(MOST_RINGS)} rings`);
      if (rounds > MOST_ROUNDS) throw tooMany(`${formatCount(MOST_ROUNDS)} rounds of rings`);
      report({ stage: STEP, fraction });
    }
  }
  return layOut(table.groups, batches);
}
