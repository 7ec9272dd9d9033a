import type { DatasetKind, Domain, GraphRecord } from '../dataset.ts';
import type { ImportQuestion, TableLayout } from './options.ts';

/** `from` is the user or the source, and `to` the item or the target. */
export type Role = 'from' | 'to' | 'value' | 'time' | 'attribute' | 'ignored';

const otherRoles = { time: 'time', attribute: 'attribute', ignored: 'ignored' };

export const roleNames: Record<DatasetKind, Record<Role, string>> = {
  ratings: { from: 'user', to: 'item', value: 'rating', ...otherRoles },
  graph: { from: 'source', to: 'target', value: 'weight', ...otherRoles },
};

/** The options that name the columns of `from` and `to`. */
export const endpointOptions = { ratings: ['user', 'item'], graph: ['source', 'target'] } as const;

/** The start of a file, as it would be read. */
export interface ImportPreview {
  /** What the dataset would be called. */
  name: string;
  format: string;
  bytes: number;
  kind: DatasetKind;
  /** What the file can be read as. */
  kinds: DatasetKind[];
  /** `name` is a table's own, which may be empty. `isCount` is set where that name rules out ratings. */
  columns: { title: string; name?: string; role: Role; isCount?: boolean; clockOf?: number }[];
  /** What the start of a graph's file says of its direction. */
  direction?: Pick<GraphRecord, 'directed' | 'directionFrom'>;
  rows: { line: number; cells: string[] }[];
  /** Absent for a graph format, whose roles are fixed. `header` is absent where the format names the columns. */
  table?: {
    layout: TableLayout;
    rowIds?: boolean;
    separator?: string;
    header?: boolean;
    sheets?: { all: string[]; chosen: string };
  };
  warnings: string[];
}

/** A file to import, and the tables of names that go with it. */
export interface FileGroup {
  file: string;
  sideTables: string[];
}

/** A question comes with a preview when it is only about the roles. */
export interface PreviewOutcome {
  preview?: ImportPreview;
  question?: ImportQuestion;
}

/** A side table's columns, and how it would be read, or why it cannot be. Positions count from 1. */
export interface SidePreview {
  titles: string[];
  /** `describes` is absent where only the data's ids can tell it. */
  found?: { describes?: Domain; key: number; name: number | null };
  problem?: string;
}
