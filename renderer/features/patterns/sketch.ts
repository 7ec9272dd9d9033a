// What the editor shows, and each thing that can be done to it. A sketch is never changed: an edit makes another.
import {
  distance,
  distanceToSegment,
  fitInto,
  type Point,
} from '../../../electron/common/charts/graph-layout.ts';
import { layOutPattern } from '../../../electron/analyses/mining/pattern/marks.ts';
import { parseDraft, parsePattern, PatternError } from '../../../electron/analyses/mining/pattern/parse.ts';
import {
  MAX_LABELLED_VERTICES,
  vertexName,
  type Pattern,
  type PatternEdge,
} from '../../../electron/analyses/mining/pattern/pattern.ts';
import { printPattern } from '../../../electron/analyses/mining/pattern/print.ts';

export const CANVAS = { width: 640, height: 244, margin: 28, edge: 130 } as const;
const RIM = 18;
const WORD_ROOM = 70;
const SEARCH_STEP = 12;
/** Well past what can be matched, so that a pattern just over the limit is still drawn. */
const MOST_DRAWN = { vertices: 2 * MAX_LABELLED_VERTICES, edges: 600 };

export interface Sketch {
  text: string;
  /** What the text says or, while `behind`, what it last said that could be drawn. */
  pattern: Pattern;
  behind: boolean;
  points: Point[];
  /** The user has placed vertices, so typing leaves them where they are. */
  placed: boolean;
  /** What it was made from, if that was by deleting a part. */
  deletedFrom?: Pattern;
}

export interface Part {
  kind: 'vertex' | 'edge';
  at: number;
}

export const blankSketch: Sketch = {
  text: '',
  pattern: { vertices: [], edges: [] },
  behind: false,
  points: [],
  placed: false,
};

function attempt(read: (text: string) => Pattern, text: string): Pattern | PatternError {
  try {
    return read(text);
  } catch (error) {
    if (error instanceof PatternError) return error;
    throw error;
  }
}

/** The pattern, or why it cannot be matched. */
export function readPattern(text: string): Pattern | PatternError {
  return attempt(parsePattern, text);
}

export function withinCanvas({ x, y }: Point): Point {
  const clamp = (value: number, size: number): number => Math.min(size - RIM, Math.max(RIM, value));
  return { x: clamp(x, CANVAS.width), y: clamp(y, CANVAS.height) };
}

/** A spot near the `friends`, or else the middle, that is clear of every vertex and edge. */
function freeSpot(taken: Point[], lines: [Point, Point][], friends: Point[]): Point {
  const { width, height, margin } = CANVAS;
  const middle = { x: width / 2, y: height / 2 };
  const crowding = (gap: number, wanted: number): number => 8 * Math.max(0, wanted - gap);
  let best = { spot: middle, cost: Infinity };
  for (let y = margin; y <= height - margin; y += SEARCH_STEP) {
    for (let x = margin; x <= width - margin; x += SEARCH_STEP) {
      const spot = { x, y };
      let cost = distance(spot, middle) / 4;
      for (const other of taken) cost += crowding(distance(spot, other), 90);
      for (const line of lines) cost += crowding(distanceToSegment(spot, ...line), 35);
      for (const friend of friends) cost += distance(spot, friend) / friends.length;
      if (cost < best.cost) best = { spot, cost };
    }
  }
  return best.spot;
}

/** Fills in the vertices that have no place yet. */
function placeMissing({ vertices, edges }: Pattern, known: (Point | undefined)[]): Point[] {
  const points = vertices.map((_, at) => known[at]);
  for (const at of vertices.keys()) {
    points[at] ??= freeSpot(
      points.flatMap((point) => point ?? []),
      edges.flatMap(({ from, to }): [Point, Point][] =>
        points[from] && points[to] ? [[points[from], points[to]]] : [],
      ),
      edges.flatMap(
        ({ from, to }) => (from === at ? points[to] : to === at ? points[from] : undefined) ?? [],
      ),
    );
  }
  return points as Point[];
}

export function tidy(sketch: Sketch): Sketch {
  // Vertices with long texts are wide, so they are spread out, and kept from the sides.
  const wordy = sketch.pattern.vertices.some(({ name, label = '' }) => name.length + label.length > 6);
  const sides = wordy ? WORD_ROOM : 0;
  const box = {
    ...CANVAS,
    width: CANVAS.width - 2 * sides,
    ...(wordy && { edge: 2 * CANVAS.edge, stretch: 2 }),
  };
  const points = fitInto(layOutPattern(sketch.pattern), box).map(({ x, y }) => ({ x: x + sides, y }));
  return { ...sketch, points, placed: false };
}

export function withText(sketch: Sketch, text: string): Sketch {
  const pattern = attempt(parseDraft, text);
  if (
    pattern instanceof PatternError ||
    pattern.vertices.length > MOST_DRAWN.vertices ||
    pattern.edges.length > MOST_DRAWN.edges
  )
    return { ...sketch, text, behind: true };
  const next = { ...sketch, text, pattern, behind: false };
  const places = new Map(sketch.pattern.vertices.map(({ name }, at) => [name, sketch.points[at]]));
  const known = pattern.vertices.map(({ name }) => places.get(name));
  return sketch.placed && known.some(Boolean)
    ? { ...next, points: placeMissing(pattern, known) }
    : tidy(next);
}

function withPattern(pattern: Pattern, points: Point[]): Sketch {
  const printed = printPattern(pattern);
  // One word alone would be read as the name of a preset.
  const text = /^\w{2,}$/.test(printed) ? `${printed},` : printed;
  return { text, pattern, points, behind: false, placed: true };
}

export function isFull({ pattern }: Sketch): boolean {
  return pattern.vertices.length >= MAX_LABELLED_VERTICES;
}

/** It comes last, under the first name that is free. */
export function addVertex({ pattern, points }: Sketch, point?: Point): Sketch {
  let number = 0;
  while (pattern.vertices.some(({ name }) => name === vertexName(number))) number++;
  const grown = { ...pattern, vertices: [...pattern.vertices, { name: vertexName(number) }] };
  return withPattern(grown, placeMissing(grown, [...points, point && withinCanvas(point)]));
}

export function moveVertex(sketch: Sketch, at: number, point: Point): Sketch {
  return { ...sketch, points: sketch.points.with(at, withinCanvas(point)), placed: true };
}

export function labelVertex({ pattern, points }: Sketch, at: number, label: string | undefined): Sketch {
  return withPattern(
    { ...pattern, vertices: pattern.vertices.with(at, { ...pattern.vertices[at]!, label }) },
    points,
  );
}

/** Gives the position of the edge. Drawing against an arc adds its reverse, and over any other edge adds nothing. */
export function connect(sketch: Sketch, from: number, to: number): { sketch: Sketch; edge: number } {
  const { pattern, points } = sketch;
  const isReverse = (edge: PatternEdge): boolean => edge.from === to && edge.to === from;
  const existing = pattern.edges.findIndex(
    (edge) => (edge.from === from && edge.to === to) || (isReverse(edge) && !edge.directed),
  );
  if (existing >= 0) return { sketch, edge: existing };
  const added = { from, to, ...(pattern.edges.some(isReverse) && { directed: true }) };
  return {
    sketch: withPattern({ ...pattern, edges: [...pattern.edges, added] }, points),
    edge: pattern.edges.length,
  };
}

export function changeEdge({ pattern, points }: Sketch, at: number, changes: Partial<PatternEdge>): Sketch {
  return withPattern(
    { ...pattern, edges: pattern.edges.with(at, { ...pattern.edges[at]!, ...changes }) },
    points,
  );
}

/** `forward` is from the earlier vertex to the later, which turning the edge does not change. */
export type Heading = 'either' | 'forward' | 'backward';

export function headingOf({ from, to, directed }: PatternEdge): Heading {
  return !directed ? 'either' : from < to ? 'forward' : 'backward';
}

export function turnEdge(sketch: Sketch, at: number, heading: Heading): Sketch {
  const { from, to } = sketch.pattern.edges[at]!;
  const [first, last] = [Math.min(from, to), Math.max(from, to)];
  const ends = heading === 'backward' ? { from: last, to: first } : { from: first, to: last };
  return changeEdge(sketch, at, { ...ends, directed: heading !== 'either' });
}

/** A vertex takes its edges with it. */
export function remove({ pattern, points }: Sketch, { kind, at }: Part): Sketch {
  if (kind === 'edge') return withPattern({ ...pattern, edges: pattern.edges.toSpliced(at, 1) }, points);
  const renumber = (vertex: number): number => (vertex > at ? vertex - 1 : vertex);
  const edges = pattern.edges
    .filter(({ from, to }) => from !== at && to !== at)
    .map((edge) => ({ ...edge, from: renumber(edge.from), to: renumber(edge.to) }));
  return withPattern({ vertices: pattern.vertices.toSpliced(at, 1), edges }, points.toSpliced(at, 1));
}

/** In words, for a heading or a screen reader. */
export function describePart({ vertices, edges }: Pattern, { kind, at }: Part): string {
  const labelled = ({ label }: { label?: string }): string =>
    label === undefined ? '' : `, labelled ${label}`;
  if (kind === 'vertex') return `Vertex ${vertices[at]!.name}${labelled(vertices[at]!)}`;
  const edge = edges[at]!;
  const [from, to] = [vertices[edge.from]!.name, vertices[edge.to]!.name];
  const ends = edge.directed ? `from ${from} to ${to}` : `between ${from} and ${to}`;
  return `${edge.absent ? 'Absent edge' : 'Edge'} ${ends}${labelled(edge)}`;
}
