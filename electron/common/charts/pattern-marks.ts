// The shapes that make up a pattern's picture, for the window's SVG and for charts alike.
import type { Pattern, PatternEdge } from '../pattern/pattern.ts';
import { distance, fitInto, layOut, type Box, type Point } from './graph-layout.ts';

/** A label on a coloured chip. The chips are pale, so that one ink suits them in both themes. */
export interface Tag extends Point {
  text: string;
  width: number;
  colour: string;
}

export interface VertexMark extends Point {
  radius: number;
  name?: string;
  tag?: Tag;
}

export interface EdgeMark {
  /** SVG path data. */
  line: string;
  arrow?: string;
  absent: boolean;
  tag?: Tag;
}

export interface PatternMarks {
  vertices: VertexMark[];
  edges: EdgeMark[];
}

export interface MarkStyle {
  radius: number;
  /** Vertices show their names, with their labels below. Otherwise a label stands in its vertex's place. */
  named?: boolean;
  /** Labels are cut to this many characters. */
  letters?: number;
}

export const TAG = { height: 16, fontSize: 11, ink: '#1c232b' } as const;
const HUES = 12;

export function shorten(text: string, letters: number): string {
  const characters = [...text];
  return characters.length > letters ? `${characters.slice(0, letters - 1).join('')}…` : text;
}

/** The same on every screen. Labels that differ only in a last digit get hues far apart. */
export function labelColour(label: string): string {
  const hash = [...label].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)!) % 1_000_003, 0);
  return `hsl(${(200 + ((hash * 5) % HUES) * (360 / HUES)) % 360}, 70%, 80%)`;
}

function tagAt({ x, y }: Point, label: string | undefined, letters: number): Tag | undefined {
  if (label === undefined) return undefined;
  const text = shorten(label, letters);
  const width = [...text].reduce((sum, letter) => sum + (letter < '\u2e80' ? 6.8 : 11), 9);
  return { x, y, text, width: Math.max(TAG.height, width), colour: labelColour(label) };
}

function towards(from: Point, to: Point, length: number): Point {
  const part = length / (distance(from, to) || 1);
  return { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
}

function spell(...points: Point[]): string {
  return points.map(({ x, y }) => `${x.toFixed(1)} ${y.toFixed(1)}`).join(' ');
}

/** `bend` is how far the edge bows to one side, which keeps edges between the same vertices apart. */
function edgeMark(
  edge: PatternEdge,
  points: Point[],
  bend: number,
  { radius, letters = 10 }: MarkStyle,
): EdgeMark {
  const [from, to] = [points[edge.from]!, points[edge.to]!];
  const absent = edge.absent ?? false;
  if (edge.from === edge.to) {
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
  const tag = tagAt(aside(bend), edge.label, letters);
  if (!edge.directed) return { line: `M${spell(from)}Q${spell(control, to)}`, absent, tag };
  const tip = towards(to, control, radius + 1);
  const base = towards(to, control, radius + 1 + Math.min(12, 4 + radius * 0.6));
  const wing = (side: number): Point => ({
    x: base.x + side * (tip.y - base.y),
    y: base.y - side * (tip.x - base.x),
  });
  const arrow = `M${spell(tip)}L${spell(wing(0.45))}L${spell(wing(-0.45))}Z`;
  return { line: `M${spell(from)}Q${spell(control, base)}`, arrow, absent, tag };
}

export function patternMarks({ vertices, edges }: Pattern, points: Point[], style: MarkStyle): PatternMarks {
  const { radius, named = false, letters = 10 } = style;
  const pairOf = ({ from, to }: PatternEdge): string => `${Math.min(from, to)} ${Math.max(from, to)}`;
  const pairs = edges.map(pairOf);
  return {
    vertices: vertices.map(({ name, label }, at) => {
      const { x, y } = points[at]!;
      const tag = tagAt({ x, y: named ? y + radius + TAG.height / 2 - 2 : y }, label, letters);
      return { x, y, radius, tag, ...(named && { name: shorten(name, 3) }) };
    }),
    edges: edges.map((edge, at) => {
      const parallel = [...pairs.keys()].filter((other) => pairs[other] === pairs[at]);
      const lane = parallel.indexOf(at) - (parallel.length - 1) / 2;
      return edgeMark(edge, points, lane * (edge.from < edge.to ? 1 : -1) * (6 + 1.5 * radius), style);
    }),
  };
}

/** Absent edges are laid out like the others, since they are drawn too. */
export function layOutPattern({ vertices, edges }: Pattern): Point[] {
  return layOut(
    vertices.length,
    edges.map(({ from, to }) => [from, to]),
  );
}

/** A whole pattern in a box, at a level of detail that suits the room. `layout` saves laying it out again. */
export function pictureMarks(
  pattern: Pattern,
  { width, height, named = false }: Pick<Box, 'width' | 'height'> & { named?: boolean },
  layout = layOutPattern(pattern),
): PatternMarks {
  const room = Math.sqrt((width * height) / Math.max(4, pattern.vertices.length));
  const radius = named ? Math.min(14, Math.max(8, room / 6)) : Math.min(5, Math.max(2.4, room / 8));
  const style = { radius, named, letters: Math.max(3, Math.floor(room / 7)) };
  const tags = patternMarks(pattern, layout, style).vertices.flatMap(({ tag }) => tag?.width ?? []);
  const margin = tags.length > 0 ? Math.max(radius + 1, TAG.height / 2) : radius + 1;
  // Chips need room at the sides and, under a name, below.
  const sides = Math.max(0, ...tags.map((tagWidth) => tagWidth / 2 - margin));
  const below = named && tags.length > 0 ? TAG.height - 2 : 0;
  const box = {
    width: width - 2 * sides,
    height: height - below,
    margin,
    edge: 0.8 * Math.min(width, height),
  };
  const points = fitInto(layout, box).map(({ x, y }) => ({ x: x + sides, y }));
  return patternMarks(pattern, points, style);
}
