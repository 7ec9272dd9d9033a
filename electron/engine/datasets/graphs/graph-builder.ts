import { CHUNK_LENGTH, chunksOf, type Chunk, type DType } from '../../../common/arrays.ts';
import type { CancelFlag } from '../../../common/cancel-flag.ts';
import type { AttributeRecord, Dataset, DatasetRecord, StringTable } from '../../../common/dataset.ts';
import { textPages } from '../../../common/datasets/text-pages.ts';
import { withHost } from '../../devices/native/host.ts';
import type { ArrayFolder } from '../../project/storage/array-folder.ts';
import { attributeFile } from '../../project/storage/stored-dataset.ts';
import { StringAppender } from '../../project/storage/string-table.ts';
import { describeDataset } from '../../project/storage/write-dataset.ts';

export function* pagesOf(texts: StringTable): Generator<string[]> {
  for (const [page] of textPages(texts)) yield page;
}

/** Cuts a run of `count` into the lengths of chunks. */
export function* chunkLengths(count: number): Generator<number> {
  for (let left = count; left > 0; left -= CHUNK_LENGTH) yield Math.min(CHUNK_LENGTH, left);
}

export function* mapped<From, To>(source: Iterable<From>, change: (value: From) => To): Generator<To> {
  for (const value of source) yield change(value);
}

/** Makes the new column of an old one, chunk by chunk. `missing` is what stands for no value in it. */
export type Rearrange = <T extends 'int32' | 'float64'>(
  chunks: Iterable<[Chunk<T>, number]>,
  missing: (length: number) => Chunk<T>,
) => Iterable<Chunk<T>>;

/** Keeps the values whose marks are 1. */
export function* keepMarked<T extends Exclude<DType, 'int64' | 'uint64'>>(
  chunks: Iterable<[Chunk<T>, number]>,
  marks: Uint8Array | undefined,
): Generator<Chunk<T>> {
  for (const [chunk, start] of chunks) {
    let length = marks ? 0 : chunk.length;
    for (let at = 0; marks && at < chunk.length; at++) {
      chunk[length] = chunk[at]!;
      length += marks[start + at]!;
    }
    yield chunk.subarray(0, length) as Chunk<T>;
  }
}

/** Streams the files of a new undirected graph that is made from another dataset. */
export class GraphBuilder {
  readonly #folder: ArrayFolder;
  readonly #cancel: CancelFlag;
  readonly #attributes: AttributeRecord[] = [];

  constructor(folder: ArrayFolder, cancel: CancelFlag) {
    this.#folder = folder;
    this.#cancel = cancel;
  }

  column<T extends DType>(file: string, dtype: T, chunks: Iterable<Chunk<T>>): void {
    this.#fill(this.#folder.appender(file, dtype), chunks);
  }

  texts(file: string, pages: Iterable<string[]>): void {
    this.#fill(new StringAppender(this.#folder, file), pages);
  }

  /** These three return the attribute's name, which gets a number if it is taken. */
  numberAttribute(
    owner: 'rows' | 'vertices',
    name: string,
    values: Iterable<Float64Array>,
    category?: boolean,
  ): string {
    this.column(attributeFile(this.#attributes.length), 'float64', values);
    return this.#list({ owner, name, type: 'number', ...(category !== undefined && { category }) });
  }

  textAttribute(
    owner: 'rows' | 'vertices',
    name: string,
    codes: Iterable<Int32Array>,
    texts: Iterable<string[]>,
  ): string {
    this.column(attributeFile(this.#attributes.length), 'int32', codes);
    this.texts(attributeFile(this.#attributes.length), texts);
    return this.#list({ owner, name, type: 'text' });
  }

  copyAttribute(dataset: Dataset, from: AttributeRecord, name: string, rearrange: Rearrange): string {
    const source = dataset.attribute(from.owner, from.name);
    const owner = from.owner === 'rows' ? 'rows' : 'vertices';
    if (source.type === 'number') {
      const values = rearrange<'float64'>(chunksOf(source.values), (length) =>
        new Float64Array(length).fill(NaN),
      );
      return this.numberAttribute(owner, name, values, from.category);
    }
    const codes = rearrange<'int32'>(chunksOf(source.codes), (length) => new Int32Array(length).fill(-1));
    return this.textAttribute(owner, name, codes, pagesOf(source.texts));
  }

  finish(id: string, name: string): DatasetRecord {
    const given = { id, name, kind: 'graph', attributes: this.#attributes } as const;
    return {
      ...withHost(this.#cancel, (host) => describeDataset(host, this.#folder, given)),
      directed: false,
    };
  }

  #list(attribute: AttributeRecord): string {
    const taken = this.#attributes.filter(({ owner }) => owner === attribute.owner).map(({ name }) => name);
    let { name } = attribute;
    for (let number = 2; taken.includes(name); number++) name = `${attribute.name} ${number}`;
    this.#attributes.push({ ...attribute, name });
    return name;
  }

  #fill<Piece>(appender: { append(piece: Piece): void; close(): void }, pieces: Iterable<Piece>): void {
    try {
      for (const piece of pieces) {
        this.#cancel.throwIfCancelled();
        appender.append(piece);
      }
    } finally {
      appender.close();
    }
  }
}
