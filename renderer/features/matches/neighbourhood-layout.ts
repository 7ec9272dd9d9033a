// A match stands in the middle in its pattern's shape, and its neighbours in an arc on either side, where each has
// a line of its own for its name. However dense the graph is, no two vertices or names then overlap.
import { centreOf, fitInto, type Point } from '../../../electron/common/charts/graph-layout.ts';
import type { Neighbourhood } from '../../../electron/analyses/mining/match/pages.ts';

export const VIEW = { width: 560, height: 360 } as const;
export const MOST_NEIGHBOURS = 36;
const ARC = { reach: 172, bow: 34, line: 19.5, widestLine: 44 };
const NAME = { offset: 20, height: 14, letterWidth: 8.5, mostLetters: 24, gap: 12, leastLetters: 3 };

/** Where the name of each of a match's vertices is centred, and how many letters fit before the next name. */
export function placeNames(members: Point[]): (Point & { letters: number })[] {
  const centre = centreOf(members);
  const places = members.map(({ x, y }) => ({ x, y: y + (y <= centre.y + 1 ? -NAME.offset : NAME.offset) }));
  return places.map((place) => {
    const level = places.filter((other) => other !== place && Math.abs(other.y - place.y) < NAME.height);
    const fitting = level.map(({ x }) => Math.floor((Math.abs(x - place.x) - NAME.gap) / NAME.letterWidth));
    return { ...place, letters: Math.max(NAME.leastLetters, Math.min(NAME.mostLetters, ...fitting)) };
  });
}

/** A point for each vertex of the neighbourhood. `shape` is the layout of the match's pattern. */
export function placeNeighbourhood({ vertices, edges }: Neighbourhood, shape: Point[]): Point[] {
  const middle = { x: VIEW.width / 2, y: VIEW.height / 2 };
  const width = shape.length > 6 ? 250 : 200;
  const points = fitInto(shape, { width, height: VIEW.height - 40, margin: 16, edge: 120 }).map(
    ({ x, y }) => ({
      x: x + middle.x - width / 2,
      y: y + 20,
    }),
  );
  const pulls = [...vertices.keys()].slice(shape.length).map((at) => ({
    at,
    ...centreOf(edges.flatMap(([a, b]) => (b === at && a < shape.length ? points[a]! : []))),
  }));
  pulls.sort((a, b) => a.x - b.x);
  const half = Math.floor(pulls.length / 2);
  const leftward = pulls.filter(({ x }) => x < middle.x - 1).length;
  const rightward = pulls.filter(({ x }) => x > middle.x + 1).length;
  // Each goes to the side of the vertices that it is joined to, while that side has room.
  const wanted = Math.min(Math.max(half, leftward), pulls.length - rightward);
  const room = Math.max(MOST_NEIGHBOURS / 2, pulls.length - half);
  const split = Math.min(room, Math.max(wanted, pulls.length - room));
  [pulls.slice(0, split), pulls.slice(split)].forEach((arc, side) => {
    const line = Math.min(
      ARC.widestLine,
      ((MOST_NEIGHBOURS / 2 - 1) * ARC.line) / Math.max(1, arc.length - 1),
    );
    arc
      .sort((a, b) => a.y - b.y)
      .forEach(({ at }, place) => {
        const down = (place - (arc.length - 1) / 2) * line;
        const out = ARC.reach - ARC.bow * (down / middle.y) ** 2;
        points[at] = { x: middle.x + (side === 0 ? -out : out), y: middle.y + down };
      });
  });
  return points;
}
