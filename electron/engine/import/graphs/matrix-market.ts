import { InputError } from '../../../common/errors.ts';
import { formatCount, formatQuantity } from '../../../common/format.ts';
import { countingTo } from '../../../analyses/recommenders/small-matrix.ts';
import { callAddon } from '../../devices/native/addon.ts';
import type { GraphFormat } from '../format.ts';
import { screenLines, type Source } from '../source/source.ts';
import { rowFlags } from '../tables/batch.ts';
import { splitText } from '../tables/formats/splitter.ts';
import type { Batch } from '../tables/table.ts';
import { plainNumber } from '../values/numbers.ts';
import { declaredCount, kindOfMatrix, type GraphSink } from './graph-sink.ts';

const BANNER =
  /^\s*%%?MatrixMarket[ \t]+matrix[ \t]+(coordinate|array)[ \t]+(real|double|(?:unsigned-)?integer|complex|pattern)(?:[ \t]+(general|symmetric|skew-symmetric|hermitian))?[ \t]*$/im;

interface Banner {
  dense: boolean;
  field: string;
  symmetry: string;
}

function bannerOf(source: Source): Banner {
  const words = BANNER.exec(source.head.toString('utf8', 0, 1024).normalize('NFKC').toLowerCase());
  if (!words)
    throw new InputError(
      `${source.name}: the first line must be like "%%MatrixMarket matrix coordinate real general".`,
    );
  return { dense: words[1] === 'array', field: words[2]!, symmetry: words[3] ?? 'general' };
}

class Matrix {
  readonly declared: number;
  entries = 0;
  readonly #source: Source;
  readonly #sink: GraphSink;
  readonly #banner: Banner;
  readonly #rows: number;
  readonly #columns: number;
  /** Where the next entry of a dense matrix lies. */
  #next: [number, number];

  constructor(source: Source, sink: GraphSink, [rows, columns, entries]: string[], line: number) {
    this.#source = source;
    this.#sink = sink;
    this.#banner = bannerOf(source);
    this.#rows = declaredCount(source, rows, line);
    this.#columns = declaredCount(source, columns, line);
    const { dense, symmetry } = this.#banner;
    if (this.#rows !== this.#columns && (symmetry !== 'general' || sink.kind === 'graph'))
      throw new InputError(
        `${source.name} is a ${rows} × ${columns} matrix, and only a square one can be ${symmetry === 'general' ? 'a graph' : symmetry}.`,
      );
    if (!dense && !/^\d+$/.test(entries ?? ''))
      throw new InputError(
        `${source.name}, line ${line}: it must give the rows, the columns and the count of entries.`,
      );
    const triangle = (this.#rows * (this.#rows + (symmetry === 'skew-symmetric' ? -1 : 1))) / 2;
    this.declared = !dense ? Number(entries) : symmetry === 'general' ? this.#rows * this.#columns : triangle;
    this.#next = [this.#firstRow(1), 1];
    sink.numberedIds(this.#rows, 0);
    if (sink.kind === 'ratings') sink.numberedIds(this.#columns, 1);
  }

  add(text: string, line: number): void {
    const { dense, field, symmetry } = this.#banner;
    const { report } = this.#source;
    const fields = text.split(/\s+/);
    this.entries++;
    if (!dense && !(/^\d+$/.test(fields[0]!) && /^\d+$/.test(fields[1] ?? '')))
      return report.add('malformed', line, text);
    const [row, column] = dense ? this.#advance() : (fields.splice(0, 2).map(Number) as [number, number]);
    if (row < 1 || row > this.#rows || column < 1 || column > this.#columns)
      return report.add('out-of-range', line, text);
    // Fortran writes 1D3 for 1E3.
    const [real = '', imaginary] = fields.map((number) => number.replace(/d/i, 'e'));
    const weight =
      field === 'pattern'
        ? undefined
        : field === 'complex'
          ? String(Math.hypot(plainNumber(real), plainNumber(imaginary)))
          : real;
    if (dense && plainNumber(weight) === 0) return report.add('zero-entry', line);
    const directed = this.#directed;
    const edge = { source: String(row), target: String(column), line, weight, directed, attributes: [] };
    this.#sink.edge(edge);
    if (!this.#isMirrored || row === column) return;
    const mirrored = symmetry === 'skew-symmetric' && weight ? String(-plainNumber(weight)) : weight;
    this.#sink.edge({ ...edge, source: edge.target, target: edge.source, weight: mirrored });
  }

  /** Takes the rows from `start` on for as long as they are plain entries, and returns the row after them. */
  addPlain(batch: Batch, numbers: Float64Array, start: number): number {
    const { dense, field } = this.#banner;
    if (dense || field === 'complex' || this.#isMirrored) return start;
    const { firstCells, lines } = batch;
    const width = field === 'pattern' ? 2 : 3;
    const isPlace = (number: number, most: number): boolean =>
      number >= 1 && number <= most && number % 1 === 0;
    let end = start;
    for (let cell = firstCells[start]!; end < batch.rows; end++, cell += width) {
      const isEntry = isPlace(numbers[cell]!, this.#rows) && isPlace(numbers[cell + 1]!, this.#columns);
      if (!isEntry || firstCells[end + 1] !== cell + width || Number.isNaN(numbers[cell + width - 1])) break;
    }
    if (end === start) return start;
    const [from, to] = [new Int32Array(end - start), new Int32Array(end - start)];
    const value = width === 3 ? new Float64Array(end - start) : undefined;
    for (let at = 0, cell = firstCells[start]!; at < from.length; at++, cell += width) {
      from[at] = numbers[cell]! - 1;
      to[at] = numbers[cell + 1]! - 1;
      if (value) value[at] = numbers[cell + 2]!;
    }
    this.entries += from.length;
    this.#sink.entries({
      from,
      to,
      value,
      directed: this.#directed,
      firstLine: batch.firstLine + lines[start]!,
    });
    return end;
  }

  get #directed(): boolean | undefined {
    return this.#sink.kind === 'graph' ? this.#banner.symmetry === 'general' : undefined;
  }

  /** Ratings need both halves of a symmetric matrix, and a graph only one. */
  get #isMirrored(): boolean {
    return this.#sink.kind !== 'graph' && this.#banner.symmetry !== 'general';
  }

  #firstRow(column: number): number {
    return this.#banner.symmetry === 'general'
      ? 1
      : column + Number(this.#banner.symmetry === 'skew-symmetric');
  }

  #advance(): [number, number] {
    const [row, column] = this.#next;
    this.#next = row < this.#rows ? [row + 1, column] : [this.#firstRow(column + 1), column + 1];
    return [row, column];
  }
}

/** NaN for each cell that is no plain number. */
function numbersOf({ bytes, spans, firstCells, rows }: Batch): Float64Array {
  const numbers = new Float64Array(firstCells[rows]!);
  callAddon('readPlainNumbers', undefined, {
    bytes,
    spans,
    picks: countingTo(numbers.length),
    mark: '.',
    group: '',
    currency: '',
    numbers,
  });
  return numbers;
}

function lineText({ bytes, spans, firstCells, flags }: Batch, row: number): string {
  if (flags[row]! & rowFlags.blank) return '';
  return bytes.toString('utf8', spans[2 * firstCells[row]!], spans[2 * firstCells[row + 1]! - 1]);
}

export const matrixMarket: GraphFormat = {
  name: 'mtx',
  title: 'Matrix Market',
  recognises: (start) => /^\W*%MatrixMarket\s|%%MatrixMarket\S*\s+matrix/im.test(start.slice(0, 256)),

  kindOf(source, wanted) {
    const size = /^[ \t]*(\d+)[ \t]+(\d+)/m.exec(source.head.toString('latin1'));
    return kindOfMatrix(source, Number(size?.[1] ?? 0), Number(size?.[2] ?? 0), wanted);
  },

  async read(source, sink, options) {
    let matrix: Matrix | undefined;
    const top = source.head.toString('utf8', 0, 1024).split(/\r\n?|\n/);
    const linesAbove = top.findIndex((text) => BANNER.test(text));
    if (bannerOf(source).field === 'complex')
      source.report.note('each complex entry is read as its magnitude.');
    const visit = screenLines(source, /^[%#]/, (text, line) => {
      if (matrix) matrix.add(text, line);
      else if (line <= linesAbove) source.report.add('title', line, text);
      else matrix = new Matrix(source, sink, text.split(/\s+/), line);
    });
    const takesPlain = !source.isPreview && options.value === undefined && options.time === undefined;
    for await (const batch of splitText(source, { separator: 'space', quotes: false }, 0)) {
      const numbers = numbersOf(batch);
      for (let row = 0; row < batch.rows; row++) {
        if (matrix && takesPlain) row = matrix.addPlain(batch, numbers, row);
        if (row < batch.rows) visit(lineText(batch, row), batch.firstLine + batch.lines[row]!);
      }
    }
    if (!matrix) throw new InputError(`${source.name} ends before the line that gives its size.`);
    const mismatch = `declares ${formatQuantity(matrix.declared, 'entry', 'entries')}, but holds ${formatCount(matrix.entries)}`;
    if (matrix.entries < matrix.declared)
      throw new InputError(`${source.name} ${mismatch}. It may be cut short.`);
    if (matrix.entries > matrix.declared) source.report.warn(`it ${mismatch}.`);
  },
};
