import type { Pattern, PatternEdge } from './pattern.ts';

export type Direction = 'out' | 'in' | 'either';

/** What one vertex must, or must not, have towards another. */
export interface Link {
  direction: Direction;
  label?: string;
  absent: boolean;
}

/** A pattern in a normal form: constraints that mean the same are written the same. */
export interface Constraints {
  labels: (string | undefined)[];
  /** `links[a][b]` as seen from a, with those that must be present first. */
  links: Link[][][];
}

const opposite = { out: 'in', in: 'out', either: 'either' } as const;

/** The same link, as its other end sees it. */
export function opposedLink(link: Link): Link {
  return { ...link, direction: opposite[link.direction] };
}

/** Whether every edge that fits `narrow` also fits `wide`. */
function covers(wide: Link, narrow: Link): boolean {
  return (
    (wide.direction === 'either' || wide.direction === narrow.direction) &&
    (wide.label === undefined || wide.label === narrow.label)
  );
}

/** Whether a pair of vertices that satisfies `known` must satisfy `wanted`. */
export function implies(known: Link, wanted: Link): boolean {
  return known.absent === wanted.absent && (known.absent ? covers(known, wanted) : covers(wanted, known));
}

function linkKey({ absent, direction, label }: Link): string {
  return `${Number(absent)}${direction}${label === undefined ? '' : JSON.stringify(label)}`;
}

export function linksKey(links: Link[]): string {
  return links.map(linkKey).join();
}

export function linkOf({ from, directed, absent = false, label }: PatternEdge, seenFrom: number): Link {
  return { direction: !directed ? 'either' : from === seenFrom ? 'out' : 'in', label, absent };
}

/** The ways in which a link can point without being one of the absent `others`. */
export function openDirections(link: Link, others: Link[]): Direction[] {
  const ways: Direction[] = link.direction === 'either' ? ['out', 'in'] : [link.direction];
  return ways.filter((direction) => !others.some((ban) => ban.absent && covers(ban, { ...link, direction })));
}

/** An induced match has no edge where the pattern has none, and no reverse of a lone arc. */
function inducedBans(present: Link[]): Link[] {
  if (present.length === 0) return [{ direction: 'either', absent: true }];
  const arcs = new Set(present.map(({ direction }) => direction).filter((way) => way !== 'either'));
  return arcs.size === 1 ? [{ direction: opposite[[...arcs][0]!], absent: true }] : [];
}

export function normalise(given: Link[], induced: boolean): Link[] {
  const all = induced ? [...given, ...inducedBans(given.filter(({ absent }) => !absent))] : given;
  if (all.length < 2) return all;
  const settled = all.map((link): Link => {
    const open = openDirections({ ...link, direction: link.absent ? 'either' : link.direction }, all);
    if (link.absent) return open.length === 0 ? { ...link, direction: 'either' } : link;
    return open.length === 1 ? { ...link, direction: open[0]! } : link;
  });
  const distinct = [...new Map(settled.map((link) => [linkKey(link), link])).values()];
  return distinct
    .filter((link) => !distinct.some((other) => other !== link && implies(other, link)))
    .sort((a, b) => (linkKey(a) < linkKey(b) ? -1 : 1));
}

export function constraintsOf({ vertices, edges }: Pattern, induced: boolean): Constraints {
  const given = vertices.map(() => vertices.map((): Link[] => []));
  for (const edge of edges) {
    given[edge.from]![edge.to]!.push(linkOf(edge, edge.from));
    given[edge.to]![edge.from]!.push(linkOf(edge, edge.to));
  }
  return {
    labels: vertices.map(({ label }) => label),
    links: given.map((row, a) => row.map((links, b) => (a === b ? [] : normalise(links, induced)))),
  };
}

export function areAdjacent({ links }: Constraints, a: number, b: number): boolean {
  return links[a]![b]![0]?.absent === false;
}
