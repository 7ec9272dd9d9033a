import type { StringTable } from './dataset.ts';

/** `count` is a whole number of any size, as a bigint or in decimal. `float32` is written with the digits it has. */
export type ColumnType = 'text' | 'integer' | 'count' | 'number' | 'float32' | 'boolean';

export interface Column {
  name: string;
  type: ColumnType;
  /** Its numbers are seconds since 1970, which a workbook shows as dates. */
  isMoment?: boolean;
}

/** Null and NaN both mean a missing value. */
export type Cell = string | number | bigint | boolean | null;
export type Row = readonly Cell[];

/** A row with the code −1 has the text that `otherwise` gives it, or none. */
export interface CodedTexts {
  codes: Int32Array;
  texts: StringTable;
  otherwise?: CodedTexts;
}

/** Bytes are booleans. Typed arrays and coded texts are written without an object for each cell. */
export type ColumnCells =
  Int32Array | Float32Array | Float64Array | Uint8Array | CodedTexts | readonly Cell[];

/** Some rows, column by column, as a long table should give them. */
export interface ColumnBatch {
  length: number;
  columns: ColumnCells[];
}

export type Batch = readonly Row[] | ColumnBatch;

/** A table of any length, read once. */
export interface StreamedTable {
  columns: Column[];
  batches: AsyncIterable<Batch> | Iterable<Batch>;
  /** When it is known, for progress. */
  rowCount?: number;
}

export interface ShownColumn extends Column {
  /** For people. By default it is made from the name. */
  heading?: string;
  format?(cell: Cell): string;
}

/** A table small enough to hold, and to show. */
export interface SmallTable {
  /** What `weft export --what` calls it. */
  name: string;
  title: string;
  columns: ShownColumn[];
  rows: Row[];
}

export interface WrittenTable {
  file: string;
  rows: number;
  /** What the user should know of the file. */
  notices: string[];
}
