import type { HostArray } from '../../../common/arrays.ts';
import type {
  Attribute,
  AttributeRecord,
  Dataset,
  DatasetKind,
  DatasetRecord,
  Domain,
  StringTable,
} from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import type { ArrayFolder } from './array-folder.ts';
import { openColumn } from './sparse-column.ts';
import { StoredStrings } from './string-table.ts';

/** The files of `from` and `to`. */
export const endpointColumns: Record<DatasetKind, [string, string]> = {
  ratings: ['user', 'item'],
  graph: ['source', 'target'],
};

export const EXACT_VALUE = 'exact-value';

/** An attribute's files are named by its `file`, or else its place in the record, since its own name is the user's text. */
export function attributeFile(position: number): string {
  return `attribute-${position}`;
}

/** An attribute that was removed, or whose addition was undone, leaves its files for the sake of undo and redo. */
export function isSpareAttributeFile(attributes: readonly AttributeRecord[], name: string): boolean {
  const number = /^attribute-(\d+)\./.exec(name)?.[1];
  return (
    number !== undefined && !attributes.some(({ file }, position) => (file ?? position) === Number(number))
  );
}

/** A dataset in its folder. It can be used until the folder is closed. */
export class StoredDataset implements Dataset {
  readonly record: DatasetRecord;
  readonly from: HostArray<'int32'>;
  readonly to: HostArray<'int32'>;
  readonly value: HostArray<'float32'> | undefined;
  readonly givenValue: HostArray<'float32' | 'float64'> | undefined;
  readonly time: HostArray<'float64'> | undefined;
  readonly #folder: ArrayFolder;
  readonly #attributes = new Map<string, Attribute>();
  readonly #tables = new Map<string, StringTable>();

  constructor(folder: ArrayFolder, record: DatasetRecord) {
    const [from, to] = endpointColumns[record.kind];
    this.record = record;
    this.#folder = folder;
    this.from = folder.open(from, 'int32');
    this.to = folder.open(to, 'int32');
    this.value = record.hasValue ? folder.open('value', 'float32') : undefined;
    this.givenValue = record.hasExactValue ? folder.open(EXACT_VALUE, 'float64') : this.value;
    this.time = record.hasTime ? folder.open('time', 'float64') : undefined;
  }

  ids(domain: Domain): StringTable {
    return this.#table(domain);
  }

  attribute(owner: AttributeRecord['owner'], name: string): Attribute {
    const { attributes } = this.record;
    const position = attributes.findIndex(
      (attribute) => attribute.owner === owner && attribute.name === name,
    );
    if (position < 0) {
      const known = attributes
        .filter((attribute) => attribute.owner === owner)
        .map((attribute) => attribute.name);
      throw new InputError(
        `The ${owner} of ${this.record.name} have no attribute "${name}". They have: ${known.join(', ') || 'none'}.`,
      );
    }
    const { type, file: number = position } = attributes[position]!;
    const file = attributeFile(number);
    const length = owner === 'rows' ? this.from.length : this.ids(owner).length;
    if (!this.#attributes.has(file))
      this.#attributes.set(
        file,
        type === 'text'
          ? { type, codes: openColumn(this.#folder, file, 'int32', length), texts: this.#table(file) }
          : { type, values: openColumn(this.#folder, file, 'float64', length) },
      );
    return this.#attributes.get(file)!;
  }

  #table(name: string): StringTable {
    if (!this.#tables.has(name)) this.#tables.set(name, new StoredStrings(this.#folder, name));
    return this.#tables.get(name)!;
  }
}
