// What the window is told of a dataset's matrix, and of how a model's factors account for it.
import { z } from 'zod';

/** Positions in the chosen order, from the first up to the second. */
const span = z.tuple([z.int().min(0), z.int().min(1)]);
export type Span = z.infer<typeof span>;

export const heatMapRequestSchema = z.object({
  order: z.enum(['file', 'degree']).default('file'),
  /** What a cell shows of its entries. */
  measure: z.enum(['count', 'mean']).default('count'),
  /** The most cells along a side. */
  bins: z.int().min(1).max(512).default(96),
  /** The whole matrix by default. */
  rows: span.optional(),
  columns: span.optional(),
});
export type HeatMapRequest = z.infer<typeof heatMapRequestSchema>;

export interface HeatAxis {
  /** Of the whole matrix. */
  length: number;
  /** Bin b has the positions from `edges[b]` up to `edges[b + 1]`. */
  edges: number[];
  /** The name of each bin's first member. */
  names: string[];
}

export interface HeatMap extends Pick<HeatMapRequest, 'order' | 'measure'> {
  rows: HeatAxis;
  columns: HeatAxis;
  /** Those that have an entry. */
  cells: { row: number; column: number; count: number; mean?: number }[];
}

export interface LongestLine {
  name: string;
  length: number;
}

export interface MatrixFacts {
  rows: number;
  columns: number;
  entries: number;
  /** Null when there are no entries. */
  longestRow: LongestLine | null;
  longestColumn: LongestLine | null;
  /** A graph's alone, since users are not items. */
  square?: {
    /** `structure`: every entry has its mirror, but with another weight somewhere. */
    symmetry: 'full' | 'structure' | 'none';
    /** The share of the entries off the diagonal whose mirror is there too. Null without any. */
    mirrored: number | null;
    diagonalEntries: number;
    /** Of the weights on the diagonal. */
    diagonal?: { least: number; most: number; sum: number };
  };
}

/** A model's error with only its first `factors` factors, in order of strength. */
export type FactorError = { factors: number; trainRmse: number; testRmse: number | null };
