// Places the vertices of a small graph by stress majorisation: distances on the page follow distances in the
// graph. Several fixed starts are tried and the most readable is kept, so a shape always looks the same.

export interface Point {
  x: number;
  y: number;
}

export type Pair = readonly [number, number];

/** Shortens long distances, so that a path bends to fill its box and a large graph stays compact. */
const PATH_POWER = 0.8;
const SWEEPS = 200;
const MOST_VERTICES_WHEN_SMALL = 8;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** In edge lengths: a vertex nearer than this to an edge seems to lie on it. */
const CLEARANCE = 0.2;

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function centreOf(points: Point[]): Point {
  const mean = (axis: keyof Point): number =>
    points.reduce((sum, point) => sum + point[axis], 0) / points.length;
  return { x: mean('x'), y: mean('y') };
}

function idealDistances(size: number, edges: readonly Pair[]): number[][] {
  const hops = Array.from({ length: size }, (_, a) =>
    Array.from({ length: size }, (_, b): number => (a === b ? 0 : Infinity)),
  );
  for (const [a, b] of edges) if (a !== b) hops[a]![b] = hops[b]![a] = 1;
  hops.forEach((onward, via) => {
    for (const row of hops) onward.forEach((rest, to) => (row[to] = Math.min(row[to]!, row[via]! + rest)));
  });
  const apart = Math.max(1, ...hops.flat().filter(Number.isFinite)) + 0.5;
  const straight =
    size <= MOST_VERTICES_WHEN_SMALL && hops.some((row) => row.filter((count) => count === 1).length > 2);
  return hops.map((row) => row.map((count) => Math.min(count, apart) ** (straight ? 1 : PATH_POWER)));
}

/** Plain loops, since this runs on the window's thread, and mostly before it has been optimised. */
function relax(points: Point[], ideal: number[][]): Point[] {
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (let a = 0; a < points.length; a++) {
      const point = points[a]!;
      let x = 0;
      let y = 0;
      let total = 0;
      for (let b = 0; b < points.length; b++) {
        if (a === b) continue;
        const other = points[b]!;
        const wanted = ideal[a]![b]!;
        const dx = point.x - other.x;
        const dy = point.y - other.y;
        const weight = 1 / (wanted * wanted);
        const stretch = wanted / (Math.sqrt(dx * dx + dy * dy) || 1);
        x += weight * (other.x + stretch * dx);
        y += weight * (other.y + stretch * dy);
        total += weight;
      }
      if (total === 0) continue;
      point.x = x / total;
      point.y = y / total;
    }
  }
  return points;
}

export function distanceToSegment(point: Point, from: Point, to: Point): number {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const along = ((point.x - from.x) * dx + (point.y - from.y) * dy) / (dx * dx + dy * dy || 1);
  const part = Math.min(1, Math.max(0, along));
  return distance(point, { x: from.x + part * dx, y: from.y + part * dy });
}

/** Stress, with fines for edges that cross and heavier ones for edges that run through a vertex. */
function clutter(points: Point[], ideal: number[][], edges: readonly Pair[]): number {
  const side = ([a, b]: Pair, c: number): number => {
    const [p, q, r] = [points[a]!, points[b]!, points[c]!];
    return (q.x - p.x) * (r.y - p.y) - (q.y - p.y) * (r.x - p.x);
  };
  const parts = (edge: Pair, [a, b]: Pair): boolean => side(edge, a) * side(edge, b) < -1e-9;
  let sum = 0;
  points.forEach((point, a) => {
    for (let b = 0; b < a; b++) sum += (distance(point, points[b]!) / ideal[a]![b]! - 1) ** 2;
    for (const [from, to] of edges)
      if (from !== a && to !== a && distanceToSegment(point, points[from]!, points[to]!) < CLEARANCE)
        sum += 2;
  });
  for (const edge of edges)
    for (const other of edges) if (parts(edge, other) && parts(other, edge)) sum += 0.1;
  return sum;
}

function boundsOf(points: Point[]): Point & { width: number; height: number } {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
  return { x: (left + right) / 2, y: (top + bottom) / 2, width: right - left, height: bottom - top };
}

function least<T>(candidates: T[], cost: (candidate: T) => number): T {
  const costs = candidates.map(cost);
  const lowest = Math.min(...costs);
  return candidates[costs.findIndex((value) => value < lowest + 1e-3)]!;
}

/** Turns a small shape to stand mirrored on a level base, and a large one to lie flat. */
function upright(points: Point[], edges: readonly Pair[]): Point[] {
  const centre = centreOf(points);
  const heading = (from: Point, to: Point): number => Math.atan2(to.y - from.y, to.x - from.x);
  const turns = [
    ...edges.map(([a, b]) => -heading(points[a]!, points[b]!)),
    ...points.map((point) => -heading(centre, point) - Math.PI / 2),
  ].flatMap((turn) => [turn, turn + Math.PI]);
  const turned = turns.map((turn) =>
    points.map(({ x, y }) => ({
      x: (x - centre.x) * Math.cos(turn) - (y - centre.y) * Math.sin(turn),
      y: (x - centre.x) * Math.sin(turn) + (y - centre.y) * Math.cos(turn),
    })),
  );
  // A shape with a tail may as well lie on its side, but a house should stand.
  const hasTail = points.some((_, at) => edges.filter((edge) => edge.includes(at)).length === 1);
  return least(turned, (shape) => {
    const { y: middle, height } = boundsOf(shape);
    if (shape.length > MOST_VERTICES_WHEN_SMALL) return height;
    const mirrored = (flip: Point): number =>
      shape.reduce(
        (sum, { x, y }) =>
          sum + Math.min(...shape.map((other) => distance(other, { x: flip.x * x, y: flip.y * y }))),
        0,
      );
    const lopsided = Math.min(mirrored({ x: -1, y: 1 }), mirrored({ x: 1, y: -1 }) + (hasTail ? 0.05 : 0.4));
    const arch = shape.reduce((sum, { x, y }) => sum + x * x * y, 0);
    return lopsided + 0.3 * height + 0.2 * middle - 0.01 * arch;
  });
}

/** Edges come out about 1 long. */
export function layOut(size: number, edges: readonly Pair[]): Point[] {
  if (size === 0) return [];
  const ideal = idealDistances(size, edges);
  const tries = Array.from({ length: size > MOST_VERTICES_WHEN_SMALL ? 6 : 16 }, (_, attempt) => {
    const start = ideal.map((_, at) => {
      const angle = attempt === 0 ? (2 * Math.PI * at) / size : GOLDEN_ANGLE * attempt * at * (at + attempt);
      const reach = attempt === 0 ? 1 : 1 + ((at * attempt) % size) / size + at / 100;
      return { x: reach * Math.cos(angle), y: reach * Math.sin(angle) };
    });
    return relax(start, ideal);
  });
  return upright(
    least(tries, (points) => clutter(points, ideal, edges)),
    edges,
  );
}

export interface Box {
  width: number;
  height: number;
  /** Left free on every side. */
  margin: number;
  /** The longest that an edge is drawn. */
  edge?: number;
  /** How much longer the layout may be drawn one way than the other, to use the room. */
  stretch?: number;
}

/** Centres a layout in a box. One with many vertices is always stretched. */
export function fitInto(
  points: Point[],
  { width, height, margin, edge = Infinity, stretch = 1 }: Box,
): Point[] {
  const bounds = boundsOf(points);
  const across = Math.min(edge, (width - 2 * margin) / (bounds.width || 1e-6));
  const down = Math.min(edge, (height - 2 * margin) / (bounds.height || 1e-6));
  const limit = Math.min(across, down) * (points.length > MOST_VERTICES_WHEN_SMALL ? 2 : stretch);
  return points.map(({ x, y }) => ({
    x: width / 2 + (x - bounds.x) * Math.min(across, limit),
    y: height / 2 + (y - bounds.y) * Math.min(down, limit),
  }));
}
