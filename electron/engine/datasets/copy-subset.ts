// Writes the marked rows of a dataset as a new one, with only the ids and texts that they use.
import type { HostArray } from '../../common/arrays.ts';
import type { CancelFlag } from '../../common/cancel-flag.ts';
import {
  endpointDomains,
  readingOf,
  type Dataset,
  type StringTable,
  type DatasetRecord,
} from '../../common/dataset.ts';
import { withHost } from '../devices/native/host.ts';
import type { ArrayFolder } from '../project/storage/array-folder.ts';
import { attributeFile, endpointColumns, EXACT_VALUE } from '../project/storage/stored-dataset.ts';
import { StringAppender } from '../project/storage/string-table.ts';
import { describeDataset } from '../project/storage/write-dataset.ts';
import { keepMarked, mapped, fill, pagesOf, type Marks, type Stored } from './pieces.ts';

/** `lone` are vertices to keep even if no marked row has them. */
export function copySubset(
  dataset: Dataset,
  rows: Marks,
  folder: ArrayFolder,
  cancel: CancelFlag,
  lone: number[] | 'all' = [],
): void {
  const { kind, attributes } = dataset.record;

  function markUsed(codes: HostArray<'int32'>, marks: Marks, used: Uint8Array): void {
    for (const chunk of keepMarked(codes, marks, cancel)) {
      for (let at = 0; at < chunk.length; at++) if (chunk[at]! >= 0) used[chunk[at]!] = 1;
    }
  }

  function copyColumn(name: string, array: HostArray<Stored>, marks: Marks, newCodes?: Int32Array): void {
    const recoded = mapped(keepMarked(array, marks), (chunk) => {
      for (let at = 0; newCodes && at < chunk.length; at++)
        if (chunk[at]! >= 0) chunk[at] = newCodes[chunk[at]!]!;
      return chunk;
    });
    fill(folder.appender(name, array.dtype), recoded, cancel);
  }

  /** Returns the new code of each text that is used. */
  function copyTexts(name: string, texts: StringTable, used: Uint8Array): Int32Array {
    fill(new StringAppender(folder, name), pagesOf(texts, used), cancel);
    let next = 0;
    return new Int32Array(used).map((isUsed) => (isUsed ? next++ : -1));
  }

  const [domains, ends] = [endpointDomains(kind), [dataset.from, dataset.to]];
  const used = new Map(domains.map((domain) => [domain, new Uint8Array(dataset.ids(domain).length)]));
  domains.forEach((domain, side) => markUsed(ends[side]!, rows, used.get(domain)!));
  if (lone === 'all') used.get('vertices')!.fill(1);
  else for (const code of lone) used.get('vertices')![code] = 1;
  const newCodes = new Map(
    [...used].map(([domain, marks]) => [domain, copyTexts(domain, dataset.ids(domain), marks)]),
  );
  domains.forEach((domain, side) =>
    copyColumn(endpointColumns[kind][side]!, ends[side]!, rows, newCodes.get(domain)),
  );
  if (dataset.value) copyColumn('value', dataset.value, rows);
  if (dataset.record.hasExactValue) copyColumn(EXACT_VALUE, dataset.givenValue!, rows);
  if (dataset.time) copyColumn('time', dataset.time, rows);

  attributes.forEach(({ owner, name, file: number }, position) => {
    const [attribute, file] = [dataset.attribute(owner, name), attributeFile(number ?? position)];
    const marks = owner === 'rows' ? rows : used.get(owner);
    if (attribute.type === 'number') return copyColumn(file, attribute.values, marks);
    const usedTexts = new Uint8Array(attribute.texts.length);
    markUsed(attribute.codes, marks, usedTexts);
    copyColumn(file, attribute.codes, marks, copyTexts(file, attribute.texts, usedTexts));
  });
}

/** The record of what `copySubset` wrote, which is read as its parent is. */
export function describeSubset(
  { record }: Dataset,
  folder: ArrayFolder,
  own: Pick<DatasetRecord, 'id' | 'name'>,
  cancel: CancelFlag,
): DatasetRecord {
  const given = { ...own, kind: record.kind, attributes: record.attributes };
  return { ...withHost(cancel, (host) => describeDataset(host, folder, given)), ...readingOf(record) };
}
