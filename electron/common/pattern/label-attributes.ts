import type { DatasetRecord } from '../dataset.ts';

/** Vertices have labels, and so have edges, which are a dataset's rows. */
export type LabelOwner = 'vertices' | 'rows';

export function labelAttributes(record: DatasetRecord, owner: LabelOwner): string[] {
  return record.attributes.filter((attribute) => attribute.owner === owner).map(({ name }) => name);
}

/** Where labels are read from unless the user chooses. Undefined when there is no clear answer. */
export function defaultLabelAttribute(record: DatasetRecord, owner: LabelOwner): string | undefined {
  if (owner === 'vertices' && record.labelAttribute !== undefined) return record.labelAttribute;
  const names = labelAttributes(record, owner);
  return names.length === 1 ? names[0] : names.find((name) => name.toLowerCase() === 'label');
}
