// A graph's vertices as a table, which the engine sorts, filters and pages.
import { z } from 'zod';
import type { GraphVertex, VertexValue } from './vertex-columns.ts';

/** Sorts by the vertices' own names, or by their ids if they have none. */
export const VERTEX_KEY = 'vertex';

export const vertexTests = {
  'at-least': '≥',
  'at-most': '≤',
  above: '>',
  below: '<',
  is: '=',
  'is-not': '≠',
  contains: 'contains',
  missing: 'is missing',
  present: 'has a value',
} as const;
export type VertexTest = keyof typeof vertexTests;

const vertexFilterSchema = z.object({
  column: z.string(),
  test: z.enum(Object.keys(vertexTests) as VertexTest[]),
  /** As typed, also for a number. */
  value: z.string().default(''),
});
export type VertexFilter = z.infer<typeof vertexFilterSchema>;

export const vertexQuerySchema = z.object({
  /** Keys of `vertexColumnsOf`. */
  columns: z.array(z.string()),
  /** Missing values come last. Without it, vertices are in the file's order. */
  sort: z.object({ column: z.string(), direction: z.enum(['ascending', 'descending']) }).optional(),
  /** A vertex must pass all of them. */
  filters: z.array(vertexFilterSchema).max(100).default([]),
  /** Part of an id or a name, in any case. A vertex that has just that comes first. */
  search: z.string().default(''),
});
export type VertexQuery = z.infer<typeof vertexQuerySchema>;

export interface VertexRow extends GraphVertex {
  /** Among all the vertices, whatever the filters, and shared by equal values. Null if unsorted, or without a value. */
  rank: number | null;
  values: VertexValue[];
}

export interface VertexPage {
  rows: VertexRow[];
  /** The vertices that pass. */
  total: number;
}

export function testsFor(type: 'text' | 'integer' | 'number'): VertexTest[] {
  const own: VertexTest[] =
    type === 'text'
      ? ['is', 'is-not', 'contains']
      : ['at-least', 'at-most', 'above', 'below', 'is', 'is-not'];
  return [...own, 'missing', 'present'];
}

export function takesValue(test: VertexTest): boolean {
  return test !== 'missing' && test !== 'present';
}

/** Four significant digits, which suits scores of any size. */
export function formatScore(value: number): string {
  if (value === 0) return '0';
  return Math.abs(value) < 1e-4 ? value.toExponential(3) : value.toPrecision(4);
}
