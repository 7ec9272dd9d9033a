// The census from the sums of native/core/views/triads.h. An open triad is a wedge that no triangle closes. Every
// pair lies in n − 2 triads, so those with a single pair are what the connected ones leave over.
import type { TriadSums } from '../../graph/structure-views.ts';
import { FIRST_CONNECTED, triadClasses } from './classes.ts';

const ORDERS = ['012', '021', '102', '120', '201', '210'].map((order) => [...order].map(Number));
const reversed = (bits: number): number => ((bits & 1) << 1) | (bits >> 1);

/** By 16·(u, v) + 4·(u, w) + (v, w). */
const classOf: number[] = [];
for (const [at, { arcs }] of triadClasses.entries()) {
  const has = (from: number, to: number): number => Number(arcs.some(([a, b]) => a === from && b === to));
  const bits = (a: number, b: number): number => has(a, b) + 2 * has(b, a);
  for (const [u, v, w] of ORDERS as [number, number, number][])
    classOf[16 * bits(u, v) + 4 * bits(u, w) + bits(v, w)] = at;
}

/** In the order of `triadClasses`. */
export function censusOf({ pairs, wedges, triangles }: TriadSums, vertices: number): bigint[] {
  const counts = triadClasses.map(() => 0n);
  const addWedges = (one: number, other: number, count: bigint): void => {
    counts[classOf[16 * one + 4 * other]!]! += count;
  };
  wedges.forEach((count, kind) => addWedges(kind >> 2, kind & 3, count));
  triangles.forEach((count, kind) => {
    const [uv, uw, vw] = [kind >> 4, (kind >> 2) & 3, kind & 3];
    counts[classOf[kind]!]! += count;
    addWedges(uv, uw, -count);
    addWedges(reversed(uv), vw, -count);
    addWedges(reversed(uw), reversed(vw), -count);
  });
  const n = BigInt(vertices);
  const inConnected = (digit: number): bigint =>
    triadClasses.reduce(
      (sum, { name }, at) => (at < FIRST_CONNECTED ? sum : sum + BigInt(name[digit]!) * counts[at]!),
      0n,
    );
  counts[1] = pairs[1]! * (n - 2n) - inConnected(1);
  counts[2] = (pairs[3]! / 2n) * (n - 2n) - inConnected(0);
  counts[0] = counts.reduce((left, count) => left - count, (n * (n - 1n) * (n - 2n)) / 6n);
  return counts;
}
