// Whether the arrays of a project make sense together, as far as their headers tell.
import path from 'node:path';
import type { DType } from '../../../common/arrays.ts';
import { endpointDomains, type DatasetRecord } from '../../../common/dataset.ts';
import { InputError } from '../../../common/errors.ts';
import { wholeFile, type ByteSource } from '../storage/byte-source.ts';
import { npyLayout } from '../storage/npy.ts';
import { attributeFile, endpointColumns, EXACT_VALUE } from '../storage/stored-dataset.ts';
import { checkArrayFile, type ValueRule } from '../storage/value-rules.ts';

export function checkNpy(file: string): void {
  checkArrayFile(file);
}

function textsRule(name: string, bytes: number): ValueRule {
  return { end: bytes, problem: `the texts of "${name}" are out of order.` };
}

/** A table of texts is `NAME.bytes`, and `NAME.offsets` that rise from 0 to its length. */
export function checkTexts(offsetsFile: string): void {
  const name = path.basename(offsetsFile, '.offsets.npy');
  const bytesFile = path.join(path.dirname(offsetsFile), `${name}.bytes.npy`);
  checkArrayFile(offsetsFile, textsRule(name, npyLayout(wholeFile(bytesFile), name).length));
}

type Locate = (entry: string) => ByteSource | undefined;

function addRules(record: DatasetRecord, locate: Locate, rules: Map<string, ValueRule>): void {
  const { id, name, kind, rows } = record;
  const entryOf = (array: string): string => `datasets/${id}/${array}.npy`;
  const lengthOf = (array: string, dtype: DType): number => {
    const source = locate(entryOf(array));
    if (!source) throw new InputError(`"${name}" has lost its array "${array}".`);
    const found = npyLayout(source, `${array}.npy`);
    if (found.dtype !== dtype)
      throw new InputError(`The array "${array}" holds ${found.dtype}, not ${dtype}.`);
    return found.length;
  };
  const column = (array: string, dtype: DType, length: number): void => {
    if (lengthOf(array, dtype) !== length)
      throw new InputError(`a column of "${name}" has the wrong length.`);
  };
  const countTexts = (table: string): number => {
    const rule = textsRule(table, lengthOf(`${table}.bytes`, 'uint8'));
    const count = lengthOf(`${table}.offsets`, 'int64') - 1;
    if (count < 0) throw new InputError(rule.problem);
    rules.set(entryOf(`${table}.offsets`), rule);
    return count;
  };
  const codes = (array: string, length: number, least: number, end: number): void => {
    column(array, 'int32', length);
    rules.set(entryOf(array), { least, end, problem: `"${name}" refers to an id that it lacks.` });
  };

  endpointDomains(kind).forEach((domain, at) =>
    codes(endpointColumns[kind][at]!, rows, 0, countTexts(domain)),
  );
  if (record.hasValue) column('value', 'float32', rows);
  if (record.hasExactValue) column(EXACT_VALUE, 'float64', rows);
  if (record.hasTime) column('time', 'float64', rows);
  record.attributes.forEach(({ owner, type, file }, position) => {
    const array = attributeFile(file ?? position);
    let length = owner === 'rows' ? rows : countTexts(owner);
    if (locate(entryOf(`${array}.places`))) {
      const places = lengthOf(`${array}.places`, 'int32');
      codes(`${array}.places`, places, 0, length);
      length = places;
    }
    if (type === 'text') codes(array, length, -1, countTexts(array));
    else column(array, 'float64', length);
  });
}

/** Checks that each dataset has all its columns, at the right lengths. Returns what their values must keep to, by entry. */
export function datasetRules(datasets: DatasetRecord[], locate: Locate): Map<string, ValueRule> {
  const rules = new Map<string, ValueRule>();
  for (const record of datasets) if (!record.location) addRules(record, locate, rules);
  return rules;
}
