// Writes the marked rows of a dataset as a new one, with only the ids and texts that they use.
import { chunksOf, type Chunk, type HostArray } from '../../common/arrays.ts';
import type { CancelFlag } from '../../common/cancel-flag.ts';
import { endpointDomains, type Dataset, type StringTable } from '../../common/dataset.ts';
import { textPages } from '../../common/datasets/text-pages.ts';
import type { ArrayFolder } from '../project/storage/array-folder.ts';
import { attributeFile, endpointColumns, EXACT_VALUE } from '../project/storage/stored-dataset.ts';
import { StringAppender } from '../project/storage/string-table.ts';

type Marks = Pick<HostArray<'uint8'>, 'read'>;
type Stored = 'int32' | 'float32' | 'float64';

class Copier {
  readonly #folder: ArrayFolder;
  readonly #cancel: CancelFlag;

  constructor(folder: ArrayFolder, cancel: CancelFlag) {
    this.#folder = folder;
    this.#cancel = cancel;
  }

  *#marked<T extends Stored>(array: HostArray<T>, marks: Marks): Generator<Chunk<T>> {
    for (const [chunk, start] of chunksOf(array)) {
      this.#cancel.throwIfCancelled();
      const keep = marks.read(start, chunk.length);
      let length = 0;
      for (let at = 0; at < keep.length; at++) {
        chunk[length] = chunk[at]!;
        length += keep[at]!;
      }
      yield chunk.subarray(0, length) as Chunk<T>;
    }
  }

  markUsed(codes: HostArray<'int32'>, marks: Marks, used: Uint8Array): void {
    for (const chunk of this.#marked(codes, marks)) {
      for (let at = 0; at < chunk.length; at++) if (chunk[at]! >= 0) used[chunk[at]!] = 1;
    }
  }

  column(name: string, array: HostArray<Stored>, marks: Marks, newCodes?: Int32Array): void {
    const appender = this.#folder.appender(name, array.dtype);
    try {
      for (const chunk of this.#marked(array, marks)) {
        for (let at = 0; newCodes && at < chunk.length; at++)
          if (chunk[at]! >= 0) chunk[at] = newCodes[chunk[at]!]!;
        appender.append(chunk);
      }
    } finally {
      appender.close();
    }
  }

  /** Returns the new code of each text that is used. */
  texts(name: string, texts: StringTable, used: Uint8Array): Int32Array {
    const appender = new StringAppender(this.#folder, name);
    try {
      for (const [page, start] of textPages(texts, this.#cancel))
        appender.append(page.filter((_, at) => used[start + at]));
    } finally {
      appender.close();
    }
    let next = 0;
    return new Int32Array(used).map((isUsed) => (isUsed ? next++ : -1));
  }
}

/** `lone` are vertices to keep even if no marked row has them. */
export function copySubset(
  dataset: Dataset,
  rows: Marks,
  folder: ArrayFolder,
  cancel: CancelFlag,
  lone: number[] | 'all' = [],
): void {
  const { kind, attributes } = dataset.record;
  const copier = new Copier(folder, cancel);
  const [domains, ends] = [endpointDomains(kind), [dataset.from, dataset.to]];
  const used = new Map(domains.map((domain) => [domain, new Uint8Array(dataset.ids(domain).length)]));
  domains.forEach((domain, side) => copier.markUsed(ends[side]!, rows, used.get(domain)!));
  if (lone === 'all') used.get('vertices')!.fill(1);
  else for (const code of lone) used.get('vertices')![code] = 1;
  const newCodes = new Map(
    [...used].map(([domain, marks]) => [domain, copier.texts(domain, dataset.ids(domain), marks)]),
  );
  domains.forEach((domain, side) =>
    copier.column(endpointColumns[kind][side]!, ends[side]!, rows, newCodes.get(domain)),
  );
  if (dataset.value) copier.column('value', dataset.value, rows);
  if (dataset.record.hasExactValue) copier.column(EXACT_VALUE, dataset.givenValue!, rows);
  if (dataset.time) copier.column('time', dataset.time, rows);

  attributes.forEach(({ owner, name, file: number }, position) => {
    const [attribute, file] = [dataset.attribute(owner, name), attributeFile(number ?? position)];
    const marks: Marks =
      owner === 'rows'
        ? rows
        : { read: (start = 0, count = 0) => used.get(owner)!.subarray(start, start + count) };
    if (attribute.type === 'number') return copier.column(file, attribute.values, marks);
    const usedTexts = new Uint8Array(attribute.texts.length);
    copier.markUsed(attribute.codes, marks, usedTexts);
    copier.column(file, attribute.codes, marks, copier.texts(file, attribute.texts, usedTexts));
  });
}
