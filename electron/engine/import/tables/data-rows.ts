// Tells the rows of data in a table from all else, and reports all else.
import { AmbiguousInput } from '../../../common/import/options.ts';
import { quoted, type Reason, type ReportBuilder } from '../report-builder.ts';
import { looksNumeric } from '../values/numbers.ts';
import { cellText, type Cells } from '../writing/dictionary.ts';
import { rowFlags, textRow } from './batch.ts';
import type { Layout } from './layout.ts';
import type { Batch, Table } from './table.ts';

/** The remarks on rows that are kept so far, by line. They reach the report only if the row is not skipped after all. */
type Remarks = Map<number, [Reason, string?]>;

/** Some rows of a batch. */
export class Selection {
  readonly batch: Batch;
  readonly rows: Int32Array;
  readonly remarks: Remarks;

  constructor(batch: Batch, rows: Int32Array, remarks: Remarks = new Map()) {
    this.batch = batch;
    this.rows = rows;
    this.remarks = remarks;
  }

  /** The rows of the batch that hold only a first id. */
  get lone(): Selection {
    const { batch } = this;
    const rows: number[] = [];
    for (let row = 0; row < batch.rows; row++) if (batch.flags[row] === rowFlags.lone) rows.push(row);
    return new Selection(batch, Int32Array.from(rows));
  }

  /** A row has one outcome, so the first remark on it stands. */
  remark(at: number, reason: Reason, example: string): void {
    if (!this.remarks.has(this.line(at))) this.remarks.set(this.line(at), [reason, example]);
  }

  /** Row by row, the cells of the given columns. */
  cells(...columns: number[]): Cells {
    const { rows, batch } = this;
    const picks = new Int32Array(rows.length * columns.length);
    columns.forEach((column, side) => {
      for (let at = 0; at < rows.length; at++)
        picks[at * columns.length + side] = batch.firstCells[rows[at]!]! + column;
    });
    return { bytes: batch.bytes, spans: batch.spans, picks };
  }

  text(at: number, column: number): string {
    return cellText(this.batch, this.batch.firstCells[this.rows[at]!]! + column);
  }

  line(at: number): number {
    return this.batch.firstLine + this.batch.lines[this.rows[at]!]!;
  }

  lines(): Float64Array {
    const lines = new Float64Array(this.rows.length);
    for (let at = 0; at < lines.length; at++) lines[at] = this.line(at);
    return lines;
  }

  filter(keep: (at: number) => boolean): Selection {
    return new Selection(
      this.batch,
      this.rows.filter((_, at) => keep(at)),
      this.remarks,
    );
  }
}

export interface RowRules {
  /** The columns that no row can do without. */
  ids: number[];
  /** Where spaces separate the cells, a missing one shifts the rest, so that a short row cannot be trusted. */
  skipShortRows: boolean;
}

export const TOTALS = /^(grand |sub)?(totals?|sum|summe|gesamt):?$/i;

class Screen {
  readonly #layout: Layout;
  readonly #rules: RowRules;
  readonly #report: ReportBuilder;
  readonly #separator: string;
  readonly #hasTabs: boolean;
  /** The header's name for the first id, by which a repeat of the header is noticed. */
  readonly #headerId: Buffer;

  constructor(table: Pick<Table, 'separator'>, layout: Layout, rules: RowRules, report: ReportBuilder) {
    this.#layout = layout;
    this.#rules = rules;
    this.#report = report;
    this.#hasTabs = table.separator === 'tab';
    this.#separator =
      table.separator === 'tab' || table.separator === 'space' ? ' ' : (table.separator ?? ' ');
    this.#headerId = Buffer.from(layout.header?.cells[rules.ids[0]!] ?? '');
  }

  select(batch: Batch): Selection {
    const { spans, firstCells, flags, bytes, lines } = batch;
    const [from, to = from] = this.#rules.ids as [number, number?];
    const headerId = this.#headerId;
    const firstRowLine = this.#layout.firstLine - batch.firstLine;
    const rows = new Int32Array(batch.rows);
    const remarks: Remarks = new Map();
    let kept = 0;
    for (let row = 0; row < batch.rows; row++) {
      const [a, b] = [2 * (firstCells[row]! + from), 2 * (firstCells[row]! + to)];
      const [start, end] = [spans[a]!, spans[a + 1]!];
      const isPlain =
        flags[row] === 0 &&
        lines[row]! >= firstRowLine &&
        end > start &&
        spans[b + 1]! > spans[b]! &&
        !(
          end - start === headerId.length &&
          bytes[start] === headerId[0] &&
          bytes[end - 1] === headerId[end - start - 1]
        );
      if (isPlain || this.#admit(batch, row, remarks)) rows[kept++] = row;
    }
    return new Selection(batch, rows.subarray(0, kept), remarks);
  }

  #admit(batch: Batch, index: number, remarks: Remarks): boolean {
    const flags = batch.flags[index]!;
    if (flags === rowFlags.lone) return false;
    if (flags & rowFlags.blank) {
      this.#report.add('blank', batch.firstLine + batch.lines[index]!);
      return false;
    }
    const row = textRow(batch, index);
    const { cells, line } = row;
    const layout = this.#layout;
    const text = cells.slice(0, cells.findLastIndex(Boolean) + 1).join(this.#separator);
    const skip = (reason: Reason): false => (this.#report.add(reason, line, text), false);
    const keep = (reason: Reason): true => (remarks.set(line, [reason, text]), true);

    if (line === layout.header?.line) return false;
    if (flags & rowFlags.malformed) return skip('malformed');

    if (text.startsWith('```')) return skip('comment');
    if (row.marked && (line < layout.firstLine || layout.comments !== false || !layout.fits(row))) {
      if (layout.comments === undefined && line > (layout.header?.line ?? 0) && layout.fits(row))
        throw this.#commentOrData(text, line);
      return skip('comment');
    }
    if (line < layout.firstLine) return skip('title');
    if (layout.header?.cells.every((name, column) => name === (cells[column] ?? '')))
      return skip('repeated-header');
    if (flags === rowFlags.short && this.#hasTabs && this.#splitAtSpaces(batch, index))
      return keep('spaces-for-tabs');
    if (flags & rowFlags.long) return skip('too-many-fields');
    const lacksId = this.#rules.ids.some((column) => cells[column] === '');
    if (lacksId && TOTALS.test(cells[0]!)) return skip('totals');
    if (flags & rowFlags.short && (lacksId || this.#rules.skipShortRows || layout.isShifted(row)))
      return skip('too-few-fields');
    if (lacksId) return skip('missing-id');

    if (flags & rowFlags.openQuote) return keep('open-quote');
    if (flags & rowFlags.short) return keep('short-row');
    if (flags & rowFlags.manyLines) remarks.set(line, ['many-lines']);
    return true;
  }

  /** Mends a row that was typed into a file of tabs, if its words are just the cells that a row needs. */
  #splitAtSpaces(batch: Batch, index: number): boolean {
    const [first, width] = [2 * batch.firstCells[index]!, this.#layout.names.length];
    const start = batch.spans[first]!;
    const raw = batch.bytes.toString('latin1', start, batch.spans[first + 2 * width - 1]);
    const words = [...raw.matchAll(/[^ \t]+/g)];
    const row = { cells: words.map(([word]) => word), line: batch.firstLine + batch.lines[index]! };
    if (words.length !== width || raw.includes('"') || !this.#layout.fits(row)) return false;
    batch.spans.set(
      words.flatMap(({ 0: word, index: at }) => [start + at, start + at + word.length]),
      first,
    );
    return true;
  }

  #commentOrData(text: string, line: number): AmbiguousInput {
    return new AmbiguousInput({
      message: `${this.#report.file}: line ${line} (${quoted(text)}) begins like a comment, but has the shape of a row. What are such lines?`,
      option: 'comments',
      choices: [
        { label: 'Comments, to be skipped', value: true },
        { label: 'Data, whose ids begin with that mark', value: false },
      ],
    });
  }
}

export async function* dataRows(
  table: Pick<Table, 'separator' | 'batches'>,
  layout: Layout,
  rules: RowRules,
  report: ReportBuilder,
): AsyncGenerator<Selection> {
  const screen = new Screen(table, layout, rules, report);
  // A row of "Total" and numbers is data unless it is the last, so it waits for the next batch.
  let waiting: Selection | undefined;
  function* hand(selection: Selection): Generator<Selection> {
    yield selection;
    for (const [line, [reason, example]] of selection.remarks) report.add(reason, line, example);
  }
  for await (const batch of table.batches(layout.names.length)) {
    const selection = screen.select(batch);
    const last = selection.rows.length - 1;
    if (last < 0) {
      if (selection.lone.rows.length > 0) yield selection;
      continue;
    }
    if (waiting) yield* hand(waiting);
    waiting = undefined;
    if (
      !TOTALS.test(selection.text(last, 0)) ||
      rules.ids.some((column) => column > 0 && !looksNumeric(selection.text(last, column)))
    ) {
      yield* hand(selection);
      continue;
    }
    selection.remarks.delete(selection.line(last));
    yield* hand(selection.filter((at) => at < last));
    const copy = {
      ...batch,
      spans: batch.spans.slice(),
      firstCells: batch.firstCells.slice(),
      lines: batch.lines.slice(),
      flags: batch.flags.slice(),
    };
    waiting = new Selection(copy, selection.rows.subarray(last));
  }
  if (waiting) report.add('totals', waiting.line(0), waiting.text(0, 0));
}
