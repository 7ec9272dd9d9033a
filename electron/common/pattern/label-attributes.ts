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

/** The usual names of an attribute that sorts vertices into classes. GML files often say "value". */
const CLASS_NAME = /^(class|type|category|group|community|value)$/i;

/** The vertex label that a form starts on. Unlike the default, it passes over the display names, which rarely repeat. */
export function suggestedVertexLabel(record: DatasetRecord): string | undefined {
  const usual = defaultLabelAttribute(record, 'vertices');
  const displayed = record.nameAttributes?.vertices;
  if (record.labelAttribute !== undefined || (usual !== undefined && usual !== displayed)) return usual;
  const others = labelAttributes(record, 'vertices').filter((name) => name !== displayed);
  return others.length === 1 ? others[0] : (others.find((name) => CLASS_NAME.test(name)) ?? usual);
}

/** For a request that falls back on the default: the suggestion, where that differs. */
export function vertexLabelOverride(record: DatasetRecord): string | undefined {
  const suggested = suggestedVertexLabel(record);
  return suggested === defaultLabelAttribute(record, 'vertices') ? undefined : suggested;
}
