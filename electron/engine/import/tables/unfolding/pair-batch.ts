// Lists and matrices are unfolded into rows of one pair each, so that all that reads rows reads them too.
// Their cells stay spans of the file's text.
import { rowFlags } from '../batch.ts';
import type { Batch, Table } from '../table.ts';

/** Builds the rows that one batch of lines unfolds into. Its arrays serve one batch after another. */
export class PairBatch {
  readonly #width: number;
  #spans = new Int32Array(0);
  #firstCells = new Int32Array(0);
  #lines = new Int32Array(0);
  #flags = new Uint8Array(0);
  #texts: Buffer[] = [];
  #length = 0;
  #rows = 0;
  #firstLine = 0;

  constructor(width: number) {
    this.#width = width;
  }

  begin({ bytes, firstLine }: Batch): void {
    this.#spans.fill(0, 0, 2 * this.#rows * this.#width);
    [this.#texts, this.#length, this.#rows, this.#firstLine] = [[bytes], bytes.length, 0, firstLine];
  }

  /** Adds text that the batch lacks, and returns where it starts. */
  include(text: Buffer): number {
    this.#texts.push(text);
    return (this.#length += text.length) - text.length;
  }

  /** The span of an id that the batch lacks. */
  id(text: string | Buffer): [number, number] {
    return [this.include(Buffer.from(text)), this.#length];
  }

  /** Adds a row whose first cell is the span. `line` is as in `Batch.lines`. */
  row(line: number, flags: number, start: number, end: number): void {
    if (this.#rows === this.#lines.length) this.#grow();
    this.#lines[this.#rows] = line;
    this.#flags[this.#rows++] = flags;
    this.cell(0, start, end);
  }

  /** Sets a cell of the last row. */
  cell(column: number, start: number, end: number): void {
    const at = 2 * ((this.#rows - 1) * this.#width + column);
    this.#spans[at] = start;
    this.#spans[at + 1] = end;
  }

  /** Passes on a line that holds no pairs, for the report to give its reason. */
  pass({ spans, firstCells, lines }: Batch, row: number, flags: number): void {
    this.row(lines[row]!, flags, spans[2 * firstCells[row]!]!, spans[2 * firstCells[row + 1]! - 1]!);
  }

  finish(): Batch {
    return {
      rows: this.#rows,
      bytes: this.#texts.length > 1 ? Buffer.concat(this.#texts) : this.#texts[0]!,
      spans: this.#spans,
      firstCells: this.#firstCells,
      flags: this.#flags,
      firstLine: this.#firstLine,
      lines: this.#lines,
    };
  }

  #grow(): void {
    const rows = 2 * this.#rows + 1024;
    const [spans, lines, flags] = [
      new Int32Array(2 * rows * this.#width),
      new Int32Array(rows),
      new Uint8Array(rows),
    ];
    spans.set(this.#spans);
    lines.set(this.#lines);
    flags.set(this.#flags);
    [this.#spans, this.#lines, this.#flags] = [spans, lines, flags];
    this.#firstCells = new Int32Array(rows + 1).map((_, row) => row * this.#width);
  }
}

export interface Unfolder {
  /** Of the columns of the rows that it makes. */
  names: string[];
  firstLine: number;
  headerLine?: number;
  /** The flags of the lines that hold no pairs. */
  passed: number;
  /** Called for each reading of the file. It returns what unfolds one line. */
  start(): (batch: Batch, row: number, pairs: PairBatch) => void;
}

/** `comments` is the option: only if it is false may a list begin with a comment's mark. */
export function linesWithoutPairs(comments: boolean | undefined): number {
  return rowFlags.blank | rowFlags.malformed | (comments === false ? 0 : rowFlags.marked);
}

/** The ``` around text that was copied from Markdown. */
export function isFence({ bytes, spans, firstCells }: Batch, row: number): boolean {
  const start = spans[2 * firstCells[row]!]!;
  return bytes[start] === 0x60 && bytes.toString('latin1', start, start + 3) === '```';
}

export function unfold(table: Table, unfolder: Unfolder): Table {
  const { names, firstLine, headerLine, passed } = unfolder;
  return {
    ...table,
    contents: undefined,
    async *batches() {
      const [pairs, unfoldLine] = [new PairBatch(names.length), unfolder.start()];
      for await (const batch of table.batches(0)) {
        pairs.begin(batch);
        for (let row = 0; row < batch.rows; row++) {
          const [line, flags] = [batch.firstLine + batch.lines[row]!, batch.flags[row]!];
          if (line === headerLine) continue;
          if (line < firstLine || flags & passed || isFence(batch, row)) pairs.pass(batch, row, flags);
          else unfoldLine(batch, row, pairs);
        }
        yield pairs.finish();
      }
    },
  };
}
