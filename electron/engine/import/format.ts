import type { DatasetKind } from '../../common/dataset.ts';
import type { ImportOptions, ReadingOptions } from '../../common/import/options.ts';
import type { GraphSink } from './graphs/graph-sink.ts';
import type { Source } from './source/source.ts';
import type { Table } from './tables/table.ts';

interface Recognisable {
  /** What the `format` option calls it. */
  name: string;
  title: string;
  /** `start` is the first of the text, without leading space. */
  recognises(start: string, source: Source, options: ImportOptions): boolean | Promise<boolean>;
}

/** Rows and columns, whose roles have yet to be found. */
export interface TableFormat extends Recognisable {
  open(source: Source, options: ReadingOptions): Promise<Table>;
}

/** A format that says for itself what is a vertex and what is an edge. */
export interface GraphFormat extends Recognisable {
  /** For a format that can hold ratings too. */
  kindOf?(source: Source, wanted: DatasetKind | undefined): DatasetKind | Promise<DatasetKind>;
  read(source: Source, sink: GraphSink, options: ImportOptions): Promise<void>;
}

export type Format = TableFormat | GraphFormat;

/** Whether the user has said how to read the file as a table. */
export function choosesColumns({
  user,
  item,
  source,
  target,
  separator,
  header,
  layout,
  kind,
}: ImportOptions): boolean {
  return (
    kind === 'ratings' || (user ?? item ?? source ?? target ?? separator ?? header ?? layout) !== undefined
  );
}
