// What the window and the command line are told about matches.
import { capitalised, formatCount } from '../../../common/format.ts';
import type { GraphVertex } from '../../../common/graphs/vertex-columns.ts';

/** The row that stands for one edge of a match. */
export interface MatchedRow {
  /** As conditions call it: `e1`. */
  edge: string;
  /** Its position in the dataset, from 0. */
  row: number;
  value?: number;
  time?: number;
  /** "250 at 2024-01-31". */
  text: string;
}

/** The rows behind a match or a group. */
export interface Evidence {
  /** In the order in which the rows bring them up. */
  vertices: GraphVertex[];
  /** What a row has besides its ends. */
  columns: { key: string; title: string; numeric: boolean }[];
  /** The earliest, in order of time. The ends are positions in `vertices`, and `cells` are for showing. */
  rows: { row: number; from: number; to: number; time?: number; value?: number; cells: string[] }[];
  total: number;
}

export interface DrawnEvidence {
  evidence: Evidence;
  directed: boolean;
  /** The pattern's name for each vertex, by its code. */
  roles?: Record<number, string>;
}

/** The rows as a table, with their places in time and their numbers in the dataset. */
export function evidenceColumns(
  { vertices, rows, columns }: Evidence,
  directed: boolean,
): { title: string; numeric?: boolean; text: (row: Evidence['rows'][number]) => string }[] {
  type Row = Evidence['rows'][number];
  return [
    { title: 'No.', text: (row) => String(rows.indexOf(row) + 1) },
    { title: directed ? 'From' : 'Between', text: ({ from }) => vertices[from]!.name },
    { title: directed ? 'To' : 'And', text: ({ to }) => vertices[to]!.name },
    ...columns.map(({ title, numeric }, at) => ({
      title: capitalised(title),
      numeric,
      text: ({ cells }: Row) => cells[at]!,
    })),
    { title: 'Row', numeric: true, text: ({ row }) => formatCount(row + 1) },
  ];
}

export interface MatchPage {
  /** The names of the pattern's vertices. */
  columns: string[];
  /** One embedding of each subgraph, with a vertex for each column. The order is the same on every backend. */
  matches: GraphVertex[][];
  /** For each match, when matches are sets of rows. */
  rows?: MatchedRow[][];
  /** Give this as `after` for the next page. Absent on the last. */
  next?: number[];
  notices: string[];
}

export interface Neighbourhood {
  /** The vertices that were asked about come first, in their order. */
  vertices: (GraphVertex & { degree: number })[];
  /** Positions in `vertices`, the lesser first. Edges are undirected here. */
  edges: [number, number][];
  /** How many other vertices are next to those asked about, shown or not. */
  neighbours: number;
  /** Some of those vertices, or of the edges between them, were left out. */
  sampled: boolean;
}

export interface LabelCounts {
  /** The attribute that was read; null if the graph has none that is clearly its label. */
  attribute: string | null;
  /** The commonest first. An edge label's count is of the rows as given. */
  labels: { label: string; count: number }[];
  /** How many labels there are, listed or not. */
  total: number;
}

export interface Participant extends GraphVertex {
  /** The subgraphs that it is in, in decimal. */
  count: string;
}

export function shownVertex({ id, name }: GraphVertex): string {
  return name === id ? id : `${id} (${name})`;
}

/** The headings, and then a line for each match. */
export function gridOf({ columns, matches, rows }: MatchPage): string[][] {
  return [
    [...columns, ...(rows?.[0]?.map(({ edge }) => edge) ?? [])],
    ...matches.map((match, at) => [
      ...match.map(shownVertex),
      ...(rows?.[at]!.map(({ row, text }) => text || `row ${row + 1}`) ?? []),
    ]),
  ];
}
