// The 16 classes of Holland and Leinhardt. A name counts the mutual, one-way and empty pairs of a triad.
import type { Pattern } from '../pattern/pattern.ts';

export interface TriadClass {
  name: string;
  meaning: string;
  /** On the vertices 0, 1 and 2. */
  arcs: [number, number][];
}

export const triadClasses: TriadClass[] = (
  [
    ['003', 'No arcs', ''],
    ['012', 'One arc', 'ab'],
    ['102', 'One mutual pair', 'ab ba'],
    ['021D', 'One points to two', 'ab ac'],
    ['021U', 'Two point to one', 'ab cb'],
    ['021C', 'Chain', 'ab bc'],
    ['111D', 'One arc into a mutual pair', 'ab ba ca'],
    ['111U', 'One arc out of a mutual pair', 'ab ba ac'],
    ['030T', 'Feed-forward loop', 'ab bc ac'],
    ['030C', 'Cycle', 'ab bc ca'],
    ['201', 'Two mutual pairs', 'ab ba ac ca'],
    ['120D', 'Two arcs into a mutual pair', 'ab ac bc cb'],
    ['120U', 'Two arcs out of a mutual pair', 'ab cb ac ca'],
    ['120C', 'Cycle through a mutual pair', 'ab bc ac ca'],
    ['210', 'All but one arc', 'ab ba ac ca bc'],
    ['300', 'All mutual', 'ab ba ac ca bc cb'],
  ] as const
).map(([name, meaning, arcs]) => ({
  name,
  meaning,
  arcs: (arcs.match(/\w\w/g) ?? []).map(([from, to]) => ['abc'.indexOf(from!), 'abc'.indexOf(to!)]),
}));

/** The classes before this one leave a vertex apart. */
export const FIRST_CONNECTED = 3;

export function triadPattern({ arcs }: TriadClass): Pattern {
  return {
    vertices: [...'abc'].map((name) => ({ name })),
    edges: arcs.map(([from, to]) => ({ from, to, directed: true })),
  };
}
