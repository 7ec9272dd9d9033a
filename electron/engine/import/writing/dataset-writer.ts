import { CHUNK_LENGTH, type DType } from '../../../common/arrays.ts';
import { endpointDomains, type DatasetKind, type DatasetRecord } from '../../../common/dataset.ts';
import type { Host } from '../../devices/native/host.ts';
import type { ArrayAppender } from '../../project/storage/array-appender.ts';
import type { ArrayFolder } from '../../project/storage/array-folder.ts';
import { attributeFile, endpointColumns } from '../../project/storage/stored-dataset.ts';
import { StoredStrings } from '../../project/storage/string-table.ts';
import { describeDataset, type CountedRows } from '../../project/storage/write-dataset.ts';
import { settleDirection, type DirectionEvidence } from '../direction.ts';
import { warnOfLookAlikes } from '../look-alike-ids.ts';
import type { Reason, ReportBuilder } from '../report-builder.ts';
import { DescribedIds } from './described-ids.ts';
import type { Cells } from './dictionary.ts';
import { LineIndex } from './line-index.ts';
import { ValueWriter } from './value-writer.ts';

export interface Rows {
  from: Int32Array;
  to: Int32Array;
  lines: Float64Array;
  /** As given, and within the range of a float32. */
  value?: Float64Array;
  time?: Float64Array;
}

/** Rows that the addon has made ready to be written. */
export interface ManyRows extends Omit<Rows, 'lines'> {
  rounded?: Float32Array;
  /** Whether all the values are whole eighths under a million. */
  inEighths: boolean;
  /** For each run of rows on consecutive lines, its line after `firstLine` and its length. */
  runs: Int32Array;
  firstLine: number;
}

function unzip(pairs: Int32Array): Pick<Rows, 'from' | 'to'> {
  const [from, to] = [new Int32Array(pairs.length / 2), new Int32Array(pairs.length / 2)];
  for (let at = 0; at < from.length; at++) {
    from[at] = pairs[2 * at]!;
    to[at] = pairs[2 * at + 1]!;
  }
  return { from, to };
}

/** Streams rows into a dataset's folder. Only ids and attributes stay in memory. */
export class DatasetWriter extends DescribedIds {
  readonly direction: DirectionEvidence = {};
  plainTimes = false;
  readonly #folder: ArrayFolder;
  readonly #columns = new Map<string, ArrayAppender<DType>>();
  readonly #lines = new LineIndex();
  #values: ValueWriter | undefined;
  #rows = 0;
  #hasAnyTime = false;

  constructor(folder: ArrayFolder, kind: DatasetKind) {
    super(kind);
    this.#folder = folder;
  }

  get rows(): number {
    return this.#rows;
  }

  /** `ends` holds each row's two ids in turn. */
  encodeEnds(ends: Cells): Pick<Rows, 'from' | 'to'> {
    // A graph's are encoded together, so that its codes do not depend on where the batches end.
    if (this.kind === 'graph') return unzip(this.ids('vertices').encode(ends));
    const { from, to } = unzip(ends.picks);
    return {
      from: this.ids('users').encode({ ...ends, picks: from }),
      to: this.ids('items').encode({ ...ends, picks: to }),
    };
  }

  /** Once some rows have a value or a time, the others get 1 and NaN. */
  append({ from, to, lines, value, time }: Rows): void {
    const [fromColumn, toColumn] = endpointColumns[this.kind];
    this.#column(fromColumn, 'int32').append(from);
    this.#column(toColumn, 'int32').append(to);
    if (value) this.#padded((this.#values ??= new ValueWriter(this.#folder)), 1).append(value);
    if (time) this.#padded(this.#column('time', 'float64'), NaN).append(time);
    this.#hasAnyTime ||= !!time?.some(Number.isFinite);
    this.#lines.append(lines);
    this.#rows += from.length;
  }

  /** Writes in the background. Nothing else may be appended, and nothing closed, until that is over. */
  async appendLater({ from, to, value, rounded, inEighths, time, runs, firstLine }: ManyRows): Promise<void> {
    const [fromColumn, toColumn] = endpointColumns[this.kind].map((name) => this.#column(name, 'int32'));
    const timeColumn = time && this.#column('time', 'float64');
    this.#hasAnyTime ||= !!time?.some(Number.isFinite);
    const writes = value
      ? (this.#values ??= new ValueWriter(this.#folder)).appendLater(value, rounded!, inEighths)
      : [];
    writes.push(fromColumn!.appendLater(from), toColumn!.appendLater(to), timeColumn?.appendLater(time!));
    for (let at = 0; at < runs.length; at += 2)
      this.#lines.appendConsecutive(firstLine + runs[at]!, runs[at + 1]!);
    this.#rows += from.length;
    // One that fails must not leave the others running.
    await Promise.allSettled(writes);
    await Promise.all(writes);
  }

  /** Writes what is left, and adds the merged rows and self-loops to the report. */
  finish(host: Host, identity: Pick<DatasetRecord, 'id' | 'name'>, report: ReportBuilder): DatasetRecord {
    for (const column of endpointColumns[this.kind]) this.#column(column, 'int32');
    if (this.#values) this.#padded(this.#values, 1).close();
    if (this.#columns.has('time')) this.#padded(this.#column('time', 'float64'), NaN);
    for (const column of this.#columns.values()) column.close();
    // Whatever needs times then refuses, where it would find nothing.
    if (!this.#hasAnyTime) this.#folder.remove('time');
    for (const domain of new Set(endpointDomains(this.kind))) {
      this.ids(domain).save(this.#folder, domain);
      warnOfLookAlikes(domain, new StoredStrings(this.#folder, domain), report);
    }
    const attributes = this.attributes.map((attribute, position) => {
      attribute.isText ||= attribute.owner === 'vertices' && attribute.name === this.labelAttribute;
      const length = attribute.owner === 'rows' ? this.#rows : this.ids(attribute.owner).size;
      return attribute.save(this.#folder, attributeFile(position), length);
    });
    const { nameAttributes } = this;
    this.close();

    const given = { ...identity, kind: this.kind, attributes };
    const record = describeDataset(host, this.#folder, given, (described, { pairs, arcs, selfLoops }) => {
      const add = (reason: Reason, { count, first }: CountedRows): void =>
        report.addAll(
          reason,
          count,
          first.map((row) => this.#lines.lineOf(row)),
        );
      if (described.kind === 'ratings') return add('repeated-pair', pairs);
      Object.assign(described, settleDirection(this.direction, described));
      add('self-loop', selfLoops);
      if (described.directed) add('repeated-arc', arcs);
      else add('repeated-edge', pairs);
    });
    if (Object.keys(nameAttributes).length > 0) record.nameAttributes = nameAttributes;
    if (this.plainTimes) record.plainTimes = true;
    if (this.labelAttribute !== undefined) record.labelAttribute = this.labelAttribute;
    return record;
  }

  override close(): void {
    super.close();
    this.#values?.close();
    for (const column of this.#columns.values()) column.close();
  }

  #column<T extends DType>(name: string, dtype: T): ArrayAppender<T> {
    if (!this.#columns.has(name)) this.#columns.set(name, this.#folder.appender(name, dtype));
    return this.#columns.get(name) as ArrayAppender<T>;
  }

  #padded<Column extends ValueWriter | ArrayAppender<'float64'>>(column: Column, filler: number): Column {
    while (column.length < this.#rows)
      column.append(new Float64Array(Math.min(CHUNK_LENGTH, this.#rows - column.length)).fill(filler));
    return column;
  }
}
