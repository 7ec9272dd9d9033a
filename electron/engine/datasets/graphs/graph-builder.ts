import type { Chunk, DType, HostArray } from '../../../common/arrays.ts';
import type { CancelFlag } from '../../../common/cancel-flag.ts';
import type { AttributeRecord, Dataset, DatasetRecord } from '../../../common/dataset.ts';
import { withHost } from '../../devices/native/host.ts';
import type { ArrayFolder } from '../../project/storage/array-folder.ts';
import { attributeFile } from '../../project/storage/stored-dataset.ts';
import { StringAppender } from '../../project/storage/string-table.ts';
import { describeDataset } from '../../project/storage/write-dataset.ts';
import { fill, pagesOf, type Stored } from '../pieces.ts';

/** Makes the new column of an old one, chunk by chunk. `missing` is what stands for no value in it. */
export type Rearrange = <T extends Stored>(column: HostArray<T>, missing: number) => Iterable<Chunk<T>>;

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
    fill(this.#folder.appender(file, dtype), chunks, this.#cancel);
  }

  texts(file: string, pages: Iterable<string[]>): void {
    fill(new StringAppender(this.#folder, file), pages, this.#cancel);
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
    return source.type === 'number'
      ? this.numberAttribute(owner, name, rearrange(source.values, NaN), from.category)
      : this.textAttribute(owner, name, rearrange(source.codes, -1), pagesOf(source.texts));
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
}
