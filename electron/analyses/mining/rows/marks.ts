// Which vertices and rows pass a pattern's conditions and have its labels. Conditions that mean the same get the
// same key and the same marks, so that they keep the pattern's symmetries and are worked out once.
import { chunksOf } from '../../../common/arrays.ts';
import { sieveOf } from '../../../common/conditions/evaluate.ts';
import type { Condition } from '../../../common/conditions/grammar.ts';
import { openStoredColumn } from '../../../common/datasets/table-columns.ts';
import type { Session } from '../../analysis.ts';
import type { LabelChoice } from '../matching/target.ts';
import type { Part } from '../pattern/conditions.ts';

export interface Demand {
  of: Part['of'];
  conditions: Condition[];
  label?: string;
}

/** Empty when nothing is demanded. */
export function demandKey({ conditions, label }: Demand): string {
  const keys = conditions.map(({ column, test, values, other }) =>
    JSON.stringify([
      column.key,
      test,
      values.map((value) => (column.type === 'text' || column.isMoment ? value : Number(value))).sort(),
      other?.column.key,
      other?.factor,
    ]),
  );
  return [...new Set(keys)].sort().join('') + (label === undefined ? '' : JSON.stringify(label));
}

/** Gives 1 for each vertex or row that meets the demand, or nothing when it is empty. */
export type Marker = (demand: Demand) => Uint8Array | undefined;

export function markerOf({ dataset, views, cancel }: Session, attributes: LabelChoice = {}): Marker {
  const known = new Map<string, Uint8Array>();
  function mark({ of, conditions, label }: Demand): Uint8Array {
    const marks = new Uint8Array(of === 'rows' ? dataset.record.rows : dataset.ids(of).length).fill(1);
    sieveOf(conditions, (column) => openStoredColumn(dataset, of, column), cancel)(marks, 0);
    if (label === undefined) return marks;
    const attribute = of === 'rows' ? attributes.edgeLabel : attributes.label;
    const labels = attribute === undefined ? undefined : views.labels(dataset, of, attribute);
    const wanted = labels?.texts.codeOf(label) ?? -1;
    if (wanted < 0) return marks.fill(0);
    for (const [codes, start] of chunksOf(labels!.codes, cancel))
      for (let at = 0; at < codes.length; at++) if (codes[at] !== wanted) marks[start + at] = 0;
    return marks;
  }
  return (demand) => {
    const key = demandKey(demand);
    if (key === '') return undefined;
    if (!known.has(demand.of + key)) known.set(demand.of + key, mark(demand));
    return known.get(demand.of + key);
  };
}
