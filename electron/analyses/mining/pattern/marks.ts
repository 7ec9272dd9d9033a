// The shapes that make up a pattern's picture, for the window's SVG and for charts alike.
import { hasEdgeLabels, type Pattern, type PatternEdge, type PatternVertex } from './pattern.ts';
import {
  centreOf,
  distance,
  fitInto,
  layOut,
  type Box,
  type Point,
} from '../../../common/charts/graph-layout.ts';
import { labelColour } from '../../../common/charts/label-colours.ts';

/** A vertex, which is a circle that widens to hold its text, or an edge's label, which is a flatter tag. */
export interface Chip extends Point {
  /** Half its height. */
  radius: number;
  corner: number;
  width: number;
  text: string;
  fontSize: number;
  /** Its label's, if it has one. */
  colour?: string;
}

export interface EdgeMark {
  /** SVG path data. */
  line: string;
  arrow?: string;
  absent: boolean;
  label?: Chip;
}

export interface PatternMarks {
  vertices: Chip[];
  edges: EdgeMark[];
}

export interface MarkStyle {
  radius: number;
  /** Vertices show their names as well as their labels. */
  named?: boolean;
  /** Texts are cut to this many characters, and labels are left out at 0. */
  letters: number;
}

const LETTERS = { fewest: 3, most: 16 };
const CHIP_GAP = 10;
const TAG = { radius: 7.5, corner: 2, fontSize: 11 };
/** Where along its edge a label may stand, the best place first. */
const TAG_STOPS = [0.5, 0.4, 0.6, 0.3, 0.7];
const MOST_LAYOUTS_KEPT = 1000;
const LEAST_TEXT_RADIUS = 8;
/** The side of the square that each vertex has to itself. */
const LEAST_ROOM_FOR_LABELS = 21;

export function shorten(text: string, letters: number): string {
  const characters = [...text];
  return characters.length > letters ? `${characters.slice(0, letters - 1).join('')}…` : text;
}

function widthOf(text: string, fontSize: number): number {
  return (
    fontSize * [...text].reduce((sum, letter) => sum + (letter < '\u2e80' && letter !== '…' ? 0.62 : 1), 0)
  );
}

/** How deep two chips lie in each other's room, which reaches `gap` beyond them. 0 or less if they are apart. */
function overlap(a: Chip, b: Chip, gap: number): number {
  const across = (a.width + b.width) / 2 - Math.abs(a.x - b.x);
  return gap + Math.min(across, a.radius + b.radius - Math.abs(a.y - b.y));
}

function chipAt({ x, y }: Point, { name, label }: Partial<PatternVertex>, style: MarkStyle): Chip {
  const shown = style.letters > 0 ? label : undefined;
  const text = [name, shown]
    .flatMap((part) => (part === undefined ? [] : shorten(part, style.letters)))
    .join(':');
  const radius = text ? Math.max(LEAST_TEXT_RADIUS, style.radius) : style.radius;
  const fontSize = radius > 12 ? 13 : 11;
  const width = Math.max(2 * radius, widthOf(text, fontSize) + radius);
  return {
    x,
    y,
    radius,
    corner: radius,
    width,
    text,
    fontSize,
    ...(shown !== undefined && { colour: labelColour(shown) }),
  };
}

/** The point that lies `gap` beyond a chip's rim, on the way to `aim`. */
function outside(chip: Chip, aim: Point, gap: number): Point {
  const length = distance(chip, aim) || 1;
  const [cos, sin] = [(aim.x - chip.x) / length, (aim.y - chip.y) / length];
  const rounded = chip.radius + (chip.width / 2 - chip.radius) * Math.abs(cos);
  const reach = gap + Math.min(rounded, chip.radius / Math.abs(sin));
  return { x: chip.x + cos * reach, y: chip.y + sin * reach };
}

function spell(...points: Point[]): string {
  return points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join(' ');
}

/**
 * An edge's label stands on it if that hides no vertex, arrow or other label, and else beside it. That of a bowed edge
 * always stands on the outer side, where it cannot be taken for its neighbour's.
 */
function tagFor(
  text: string,
  [from, to]: [Chip, Chip],
  bend: number,
  vertices: Chip[],
  tags: Chip[],
): Omit<Chip, 'colour'> {
  const width = widthOf(text, TAG.fontSize) + 4;
  const length = distance(from, to) || 1;
  const normal = { x: (from.y - to.y) / length, y: (to.x - from.x) / length };
  const clearance = (width / 2) * Math.abs(normal.x) + TAG.radius * Math.abs(normal.y);
  const away =
    (from.x - centreOf(vertices).x) * normal.x + (from.y - centreOf(vertices).y) * normal.y > 0 ? 1 : -1;
  const beside = [clearance + 2, clearance + from.radius + 2];
  const offsets = bend
    ? [clearance - 1, ...beside].map((by) => by * Math.sign(bend))
    : [0, ...beside.flatMap((by) => [by * away, -by * away])];
  const places = offsets.flatMap((offset) =>
    TAG_STOPS.map((stop) => {
      const aside = offset + 4 * stop * (1 - stop) * bend;
      const along = (axis: keyof Point): number =>
        from[axis] + stop * (to[axis] - from[axis]) + aside * normal[axis];
      const tag = { ...TAG, x: along('x'), y: along('y'), width, text };
      const depths = [
        ...vertices.map((chip) => overlap(tag, chip, offset ? 0 : CHIP_GAP)),
        ...tags.map((other) => overlap(tag, other, 1)),
      ];
      return { tag, crowding: Math.max(0, ...depths) };
    }),
  );
  return places.reduce((best, next) => (next.crowding < best.crowding ? next : best)).tag;
}

/** `bend` is how far the edge bows to one side, which keeps edges between the same vertices apart. */
function edgeMark(edge: PatternEdge, chips: Chip[], bend: number, radius: number): EdgeMark {
  const [from, to] = [chips[edge.from]!, chips[edge.to]!];
  const absent = edge.absent ?? false;
  if (from === to) {
    const reach = (side: number): Point => ({ x: from.x + side * 3 * radius, y: from.y - 3.5 * radius });
    return { line: `M${spell(from)}C${spell(reach(-1), reach(1), from)}`, absent };
  }
  const aside = (by: number): Point => {
    const part = by / (distance(from, to) || 1);
    return {
      x: (from.x + to.x) / 2 - (to.y - from.y) * part,
      y: (from.y + to.y) / 2 + (to.x - from.x) * part,
    };
  };
  const control = aside(2 * bend);
  if (!edge.directed) return { line: `M${spell(from)}Q${spell(control, to)}`, absent };
  const [tip, base] = [outside(to, control, 1), outside(to, control, 5 + radius * 0.55)];
  const wing = (side: number): Point => ({
    x: base.x + side * (tip.y - base.y),
    y: base.y - side * (tip.x - base.x),
  });
  const arrow = `M${spell(tip)}L${spell(wing(0.45))}L${spell(wing(-0.45))}Z`;
  return { line: `M${spell(from)}Q${spell(control, base)}`, arrow, absent };
}

export function patternMarks({ vertices, edges }: Pattern, points: Point[], style: MarkStyle): PatternMarks {
  const chips = vertices.map(({ name, label }, at) =>
    chipAt(points[at]!, { label, ...(style.named && { name }) }, style),
  );
  const pairs = edges.map(({ from, to }) => `${Math.min(from, to)} ${Math.max(from, to)}`);
  const tags: Chip[] = [];
  return {
    vertices: chips,
    edges: edges.map((edge, at) => {
      const parallel = [...pairs.keys()].filter((other) => pairs[other] === pairs[at]);
      const lane = parallel.indexOf(at) - (parallel.length - 1) / 2;
      // In a small picture, a full lane would run into the other edges.
      const ends: [Chip, Chip] = [chips[edge.from]!, chips[edge.to]!];
      const width = Math.min(6 + 1.5 * style.radius, 0.22 * distance(...ends));
      const bend = lane * (edge.from < edge.to ? 1 : -1) * width;
      const mark = edgeMark(edge, chips, bend, style.radius);
      if (edge.label === undefined || style.letters === 0 || edge.from === edge.to) return mark;
      const tag = tagFor(shorten(edge.label, style.letters), ends, bend, chips, tags);
      tags.push(tag);
      return { ...mark, label: { ...tag, colour: labelColour(edge.label) } };
    }),
  };
}

/** By shape, since a chart, its table and the cards of a gallery draw the same few over and over. */
const layouts = new Map<string, Point[]>();

/** Absent edges are laid out like the others, since they are drawn too. */
export function layOutPattern({ vertices, edges }: Pattern): Point[] {
  const pairs = edges.map(({ from, to }) => [from, to] as const);
  const shape = [vertices.length, ...pairs].join(' ');
  if (layouts.size > MOST_LAYOUTS_KEPT) layouts.clear();
  if (!layouts.has(shape)) layouts.set(shape, layOut(vertices.length, pairs));
  return layouts.get(shape)!.map((point) => ({ ...point }));
}

/** Whether some of every edge can be seen between the vertices, and no label hides another. */
function haveRoom({ vertices, edges }: PatternMarks, widest: number): boolean {
  const chips = [...vertices, ...edges.flatMap(({ label }) => label ?? [])];
  return chips.every(
    (chip, at) =>
      chip.width < widest &&
      chips.slice(0, at).every((other) => overlap(chip, other, at < vertices.length ? CHIP_GAP : -1) < 0),
  );
}

/** Draws with as many letters as there is room for. No chip gets wider than `widest`, if that can be helped. */
export function withLongestTexts(draw: (letters: number) => PatternMarks, widest: number): PatternMarks {
  for (let letters = LETTERS.most; letters > LETTERS.fewest; letters--) {
    const marks = draw(letters);
    if (haveRoom(marks, widest)) return marks;
  }
  return draw(LETTERS.fewest);
}

/** A whole pattern in a box, at a level of detail that suits the room. */
export function pictureMarks(
  pattern: Pattern,
  { width, height, named = false }: Pick<Box, 'width' | 'height'> & { named?: boolean },
): PatternMarks {
  const layout = layOutPattern(pattern);
  const room = Math.sqrt((width * height) / Math.max(4, pattern.vertices.length));
  const radius = named ? Math.min(14, room / 8) : Math.min(5, Math.max(2.3, room / 8));
  const draw = (letters: number): PatternMarks => {
    const style = { radius, named, letters };
    const chips = patternMarks(pattern, layout, style).vertices;
    const margin = Math.max(...chips.map((chip) => chip.radius));
    const sides = Math.max(...chips.map((chip) => chip.width / 2)) - margin;
    // Labels need long edges, and room beside the outer ones.
    const tag = hasEdgeLabels(pattern) && letters > 0 ? 2 * TAG.radius : 0;
    const edge = tag ? width : 0.8 * Math.min(width, height) + 2 * sides;
    const box = {
      width: width - 2 * sides,
      height: height - tag,
      margin,
      edge,
      stretch: tag || sides > 4 ? 2 : 1,
    };
    return patternMarks(
      pattern,
      fitInto(layout, box).map(({ x, y }) => ({ x: x + sides, y: y + tag / 2 })),
      style,
    );
  };
  return room < LEAST_ROOM_FOR_LABELS ? draw(0) : withLongestTexts(draw, 0.6 * width);
}
