import type { DatasetKind } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import { formatCount, formatQuantity } from '../../../common/format.ts';
import { AmbiguousInput, type ImportOptions } from '../../../common/import/options.ts';
import { limits } from '../limits.ts';
import { quoted } from '../report-builder.ts';
import type { Source } from '../source/source.ts';

export type Attributes = [name: string, value: string][];

export interface Vertex {
  id: string;
  line: number;
  attributes: Attributes;
}

export interface Edge {
  source: string;
  target: string;
  line: number;
  /** As written. */
  weight?: string;
  /** Absent where the format has no word for it. */
  directed?: boolean;
  attributes: Attributes;
}

/** Entries of a matrix, whose rows and columns are counted from 0 among the numbered ids. */
export interface Entries {
  from: Int32Array;
  to: Int32Array;
  value?: Float64Array;
  directed?: boolean;
  firstLine: number;
}

/** Where a graph format sends what it reads. */
export interface GraphSink {
  readonly kind: DatasetKind;
  vertex(vertex: Vertex): void;
  edge(edge: Edge): void;
  entries(entries: Entries): void;
  /** Declares `count` ids from `first` on, of the rows (side 0) or the columns (side 1); a graph's are one set. */
  numberedIds(count: number, side?: 0 | 1, first?: 0 | 1): void;
  /** Declares that the file's ids are running numbers, which give way to this attribute if it tells all vertices apart. No name withdraws that. */
  idsFrom(name?: string): void;
  /** Declares the attribute that gives the edges their times. */
  timesFrom(name: string): void;
  /** Declares that an attribute is text even where it is all digits. */
  textAttribute(owner: 'vertices' | 'rows', name: string): void;
  /** Declares the attribute that labels the vertices, in a format that has one. */
  labelledBy(name: string): void;
}

export type ElementSink = Pick<GraphSink, 'vertex' | 'edge'>;

/** Removes the attribute of that name, in any case, and returns its value. */
export function takeAttribute(attributes: Attributes, wanted: string): string | undefined {
  const at = attributes.findIndex(([name]) => name.toLowerCase() === wanted.toLowerCase());
  return at < 0 ? undefined : attributes.splice(at, 1)[0]![1];
}

/** A square matrix is a graph, and any other holds ratings with a row for each user. */
export function kindOfMatrix(
  source: Source,
  rows: number,
  columns: number,
  wanted: DatasetKind | undefined,
): DatasetKind {
  if (rows === columns) return wanted ?? 'graph';
  if (wanted !== 'graph') return 'ratings';
  throw new InputError(
    `${source.name} is a ${rows} × ${columns} matrix, and only a square one can be a graph. Import it as ratings.`,
  );
}

/** A few bytes of a damaged header must not cost gigabytes. */
export function declaredCount(source: Source, text: string | undefined, line?: number): number {
  const place = line === undefined ? source.name : `${source.name}, line ${line}`;
  if (!/^\d+$/.test(text ?? '')) throw new InputError(`${place}: ${quoted(text ?? '')} is not a count.`);
  const most = Math.min(2 ** 31 - 2, limits.declaredVertices + limits.declaredPerByte * source.bytes.size);
  if (Number(text) <= most) return Number(text);
  throw new InputError(
    `${place}: it declares ${quoted(text!)} ids, and the limit for a file of its size is ${formatCount(most)}.`,
  );
}

/** Follows the graphs of a file that may hold several, of which the `graph` option picks one or all. */
export class GraphChooser {
  readonly #file: string;
  readonly #wanted: string | undefined;
  #count = 0;

  constructor(source: Source, { graph }: ImportOptions) {
    this.#file = source.name;
    this.#wanted = graph;
  }

  begin(line: number): void {
    if (++this.#count === 1 || this.#wanted !== undefined) return;
    throw new AmbiguousInput({
      message: `${this.#file} holds more than one graph: the second begins on line ${line}. Which is wanted?`,
      option: 'graph',
      choices: [
        { label: 'All of them side by side, with ids such as 2/17', value: 'all' },
        { label: 'The first', value: '1' },
        { label: 'The second', value: '2' },
      ],
    });
  }

  get isChosen(): boolean {
    return (
      this.#wanted === undefined ||
      this.#wanted === 'all' ||
      Number(this.#wanted) === Math.max(1, this.#count)
    );
  }

  /** Passes on what belongs to the chosen graph. */
  filter(sink: GraphSink): ElementSink {
    if (this.#wanted === undefined) return sink;
    const id = (given: string): string =>
      this.#wanted === 'all' && given ? `${this.#count}/${given}` : given;
    return {
      vertex: (vertex) => void (this.isChosen && sink.vertex({ ...vertex, id: id(vertex.id) })),
      edge: (edge) =>
        void (this.isChosen && sink.edge({ ...edge, source: id(edge.source), target: id(edge.target) })),
    };
  }

  finish(): void {
    const [wanted, count] = [this.#wanted ?? 'all', Math.max(1, this.#count)];
    if (
      wanted !== 'all' &&
      !(Number.isInteger(Number(wanted)) && Number(wanted) >= 1 && Number(wanted) <= count)
    )
      throw new InputError(
        `${this.#file} has no graph ${quoted(wanted)}: it holds ${formatQuantity(count, 'graph')}.`,
      );
  }
}
