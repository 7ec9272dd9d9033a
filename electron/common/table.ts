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

/** A table of any length, read once. */
export interface StreamedTable {
  columns: Column[];
  batches: AsyncIterable<readonly Row[]> | Iterable<readonly Row[]>;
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
