import type { DatasetRecord } from '../dataset.ts';

/** Vertices have labels, and so have edges, which are a dataset's rows. */
export type LabelOwner = 'vertices' | 'rows';

export function labelAttributes(record: DatasetRecord, owner: LabelOwner): string[] {
  return record.attributes.filter((attribute) => attribute.owner === owner).map(({ name }) => name);
}

export const ownerNouns = { vertices: 'vertex', rows: 'edge' } as const;

/** The usual names of an attribute that sorts vertices into classes. GML files often say "value". */
const CLASS_NAME = /^(class|type|category|group|community|value)$/i;

/**
 * Where labels are read from unless the user chooses. Display names rarely repeat, so they come last.
 * Undefined when there is no clear answer.
 */
export function defaultLabelAttribute(record: DatasetRecord, owner: LabelOwner): string | undefined {
  const clearest = (names: string[]): string | undefined =>
    names.length === 1 ? names[0] : names.find((name) => name.toLowerCase() === 'label');
  const all = labelAttributes(record, owner);
  if (owner === 'rows') return clearest(all);
  const others = all.filter((name) => name !== record.nameAttributes?.vertices);
  return (
    record.labelAttribute ?? clearest(others) ?? others.find((name) => CLASS_NAME.test(name)) ?? clearest(all)
  );
}

/** Says so when there are attributes, and none is plainly the label. */
export function unchosenLabel(record: DatasetRecord, owner: LabelOwner, chosen?: string): string | undefined {
  const names = labelAttributes(record, owner);
  return (chosen ?? defaultLabelAttribute(record, owner)) === undefined && names.length > 0
    ? `Choose which attribute is the ${ownerNouns[owner]} label: ${names.join(', ')}.`
    : undefined;
}

/** Why an analysis that needs vertex labels has none to read. */
export function missingVertexLabel(record: DatasetRecord, chosen?: string): string | undefined {
  return labelAttributes(record, 'vertices').length === 0
    ? `This needs vertex labels, and ${record.name} has none. Import it with a table of vertices.`
    : unchosenLabel(record, 'vertices', chosen);
}
