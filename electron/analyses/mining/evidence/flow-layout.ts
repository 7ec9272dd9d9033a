// Rows as a picture that runs from source to sink. Each account stands one column past the furthest that pays it,
// but for the arcs that close a cycle, which run back underneath.
import type { Evidence } from '../match/pages.ts';
import { shorten } from '../pattern/marks.ts';
import type { Point } from '../../../common/charts/graph-layout.ts';
import { formatAmount } from '../../../common/format.ts';

const MOST_IN_COLUMN = 10;
export const PILL_HEIGHT = 22;
export const ARROWHEADS = { directed: 'M0 0L-8 -4V4Z', undirected: 'M0 0H-8' };
const LINE = 27;
const BOW = 46;
const LETTER = 7.2;
/** Between two columns. A chain's amounts stand above its accounts, and need no room between them. */
const GAPS = { chain: 22, other: 58 };

export interface Pill extends Point {
  /** Its position in the evidence. */
  vertex: number;
  width: number;
  text: string;
}

interface Arc {
  from: number;
  to: number;
  rows: Evidence['rows'];
}

export interface FlowLayout {
  height: number;
  pills: Pill[];
  /** Under each column that was cut short. */
  rest: (Point & { count: number })[];
  /** `head` is the transform that puts an arrowhead at its end. */
  arcs: (Arc & { path: string; head: string; label: Point; text: string })[];
}

function arcsOf({ rows }: Evidence): Arc[] {
  const arcs = new Map<string, Arc>();
  for (const row of rows) {
    const key = `${row.from} ${row.to}`;
    (arcs.get(key) ?? arcs.set(key, { from: row.from, to: row.to, rows: [] }).get(key)!).rows.push(row);
  }
  return [...arcs.values()];
}

function columnsOf(size: number, arcs: Arc[]): number[] {
  const seen = new Set<number>();
  const sorted: number[] = [];
  function visit(vertex: number): void {
    if (seen.has(vertex)) return;
    seen.add(vertex);
    for (const { from, to } of arcs) if (from === vertex) visit(to);
    sorted.unshift(vertex);
  }
  const all = Array.from({ length: size }, (_, vertex) => vertex);
  [...all.filter((vertex) => !arcs.some(({ to }) => to === vertex)), ...all].forEach(visit);
  const columns = all.map(() => 0);
  for (const [place, vertex] of sorted.entries()) {
    for (const { from, to } of arcs)
      if (from === vertex && sorted.indexOf(to) > place)
        columns[to] = Math.max(columns[to]!, columns[from]! + 1);
  }
  return columns;
}

function labelOf({ rows }: Arc): string {
  const sum = rows.reduce((total, { value = 0 }) => total + value, 0);
  const amount = rows.some(({ value }) => value !== undefined) ? formatAmount(sum) : '';
  return rows.length === 1 ? amount : amount ? `${amount} (${rows.length})` : `${rows.length} rows`;
}

/** `roles` has the pattern's name for a vertex, by its code. */
export function layOutFlow(evidence: Evidence, width: number, roles?: Record<number, string>): FlowLayout {
  const names = evidence.vertices.map(({ code, name }) => (roles?.[code] ? `${roles[code]}: ${name}` : name));
  const all = arcsOf(evidence);
  const columnOf = columnsOf(names.length, all);
  const columns = Array.from({ length: Math.max(0, ...columnOf) + 1 }, (_, column) =>
    [...columnOf.keys()].filter((vertex) => columnOf[vertex] === column),
  );
  const stride = ({ from, to }: Arc): number => columnOf[to]! - columnOf[from]!;
  const lines = Math.min(MOST_IN_COLUMN + 1, Math.max(...columns.map(({ length }) => length)));
  const line = Math.max(LINE, Math.min(2 * LINE, 150 / lines));
  const top = all.some((arc) => stride(arc) > 1) ? BOW : 0;
  const height = top + lines * line + (all.some((arc) => stride(arc) < 0) ? BOW : 0);
  const gap = lines === 1 ? GAPS.chain : GAPS.other;
  const letters = Math.max(4, Math.floor(((width + gap) / columns.length - gap - 16) / LETTER));
  const texts = names.map((name) => shorten(name, Math.min(letters, 28)));
  const widthOf = (vertex: number): number => 16 + LETTER * [...texts[vertex]!].length;
  const side = Math.max(lines === 1 ? 0 : 80, ...[...texts.keys()].map(widthOf)) / 2;
  const step = Math.min(300, (width - 2 * side) / Math.max(1, columns.length - 1));

  const [pills, rest]: [Pill[], FlowLayout['rest']] = [[], []];
  columns.forEach((members, column) => {
    const shown = members.length > lines ? members.slice(0, MOST_IN_COLUMN) : members;
    const x = width / 2 + step * (column - (columns.length - 1) / 2);
    const yOf = (at: number): number =>
      top + line * (at + 0.5 + (lines - Math.min(lines, members.length)) / 2);
    pills.push(
      ...shown.map((vertex, at) => ({ vertex, x, y: yOf(at), width: widthOf(vertex), text: texts[vertex]! })),
    );
    if (shown.length < members.length)
      rest.push({ x, y: yOf(shown.length), count: members.length - shown.length });
  });

  const arcs = all.flatMap((arc) => {
    const [from, to] = [arc.from, arc.to].map((end) => pills.find(({ vertex }) => vertex === end));
    if (!from || !to) return [];
    if (stride(arc) === 1) {
      const [left, right] = [from.x + from.width / 2, to.x - to.width / 2];
      const middle = (left + right) / 2;
      // An amount stands at the end where the arcs are apart.
      const lean = Math.sign(columns[columnOf[arc.from]!]!.length - columns[columnOf[arc.to]!]!.length);
      const label =
        lean === 0
          ? { x: middle, y: (from.y + to.y) / 2 }
          : lean > 0
            ? { x: left + 32, y: from.y }
            : { x: right - 38, y: to.y };
      const path = `M${left} ${from.y}C${middle} ${from.y} ${middle} ${to.y} ${right - 7} ${to.y}`;
      return {
        ...arc,
        path,
        head: `translate(${right} ${to.y})`,
        label: { ...label, y: label.y - (lines === 1 ? 19 : 9) },
      };
    }
    const down = stride(arc) < 0 ? 1 : -1;
    const [start, end] = [from, to].map(({ y }) => y + (down * PILL_HEIGHT) / 2) as [number, number];
    const edge = down > 0 ? Math.max(start, end) : Math.min(start, end);
    const reach = down * BOW * (0.6 + (0.6 * Math.abs(stride(arc))) / columns.length);
    return {
      ...arc,
      path: `M${from.x} ${start}C${from.x} ${edge + reach} ${to.x} ${edge + reach} ${to.x} ${end + 7 * down}`,
      head: `translate(${to.x} ${end}) rotate(${-90 * down})`,
      label: { x: (from.x + to.x) / 2, y: edge + 0.75 * reach + 10 * down },
    };
  });
  return { height, pills, rest, arcs: arcs.map((arc) => ({ ...arc, text: labelOf(arc) })) };
}
