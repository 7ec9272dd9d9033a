// A dataset's rows, users, items or vertices as a table, which the engine searches, filters, sorts and pages.
import { z } from 'zod';
import type { CellValue } from '../conditions/columns.ts';
import { conditionsSchema } from '../conditions/schema.ts';
import { attributeSchema } from '../dataset.ts';

/** Sorts by the vertices' own names, or by their ids if they have none. */
export const VERTEX_KEY = 'vertex';

export const tableQuerySchema = z.object({
  of: attributeSchema.shape.owner.default('vertices'),
  /** Keys of `storedColumns`, or for vertices of `vertexColumnsOf`. */
  columns: z.array(z.string()),
  /** Missing values come last. Without it, the lines are in the file's order. */
  sort: z.object({ column: z.string(), direction: z.enum(['ascending', 'descending']) }).optional(),
  where: conditionsSchema.default([]),
  /** Part of an id or a name, in any case. A line that has just that comes first. */
  search: z.string().default(''),
  /** The search looks in the text of `columns` too. */
  searchesColumns: z.boolean().optional(),
});
export type TableQuery = z.input<typeof tableQuerySchema>;

export interface TableRow {
  /** Its place in the dataset. */
  code: number;
  /** Both are empty for a rating or an edge. */
  id: string;
  name: string;
  /** Among all the vertices, whatever the filters, and shared by equal values. Null if unsorted, or without a value. */
  rank: number | null;
  values: CellValue[];
}

export interface TablePage {
  rows: TableRow[];
  /** The lines that pass. */
  total: number;
}
