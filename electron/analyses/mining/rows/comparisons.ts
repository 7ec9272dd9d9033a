// Comparisons between two parts of a pattern, on plain numbers.
import { ABOVE, BELOW, EQUAL } from '../../../common/backend/row-search-ops.ts';
import { asNumbers, outcomesOf } from '../../../common/conditions/evaluate.ts';
import { openStoredColumn } from '../../../common/datasets/table-columns.ts';
import type { Session } from '../../analysis.ts';
import type { Comparison } from '../pattern/conditions.ts';

type Side = Comparison['left'];

/** Gives a side's column as numbers. Texts become codes of the other side's. */
export function valueReader({ dataset }: Session): (side: Side, like: Side) => Float64Array {
  const known = new Map<string, Float64Array>();
  return (side, like) => {
    const key = JSON.stringify(
      (side.column.type === 'text' ? [side, like] : [side, side]).map(({ of, column }) => [of, column.key]),
    );
    if (!known.has(key)) {
      const [own, model] = [side, like].map(({ of, column }) => openStoredColumn(dataset, of, column));
      const read = asNumbers(
        own!,
        side.of === like.of && side.column.key === like.column.key ? own! : model!,
      );
      const values = read(0, side.of === 'rows' ? dataset.record.rows : dataset.ids(side.of).length);
      known.set(key, values instanceof Float64Array ? values : new Float64Array(values));
    }
    return known.get(key)!;
  };
}

function mirrored(outcomes: number): number {
  return (outcomes & EQUAL) | (outcomes & BELOW ? ABOVE : 0) | (outcomes & ABOVE ? BELOW : 0);
}

export function outcomesThatPass({ test }: Comparison): number {
  const [, below, equal, above] = outcomesOf(test);
  return below! * BELOW + equal! * EQUAL + above! * ABOVE;
}

/** The ways to write it, with these names for its parts. Comparisons that mean the same have the same. */
export function spellings(comparison: Comparison, leftName: unknown, rightName: unknown): string[] {
  const { left, right, factor } = comparison;
  const [a, b] = [`${leftName}.${left.column.key}`, `${rightName}.${right.column.key}`];
  const outcomes = outcomesThatPass(comparison);
  return [`${a} ${outcomes} ${factor} ${b}`, ...(factor === 1 ? [`${b} ${mirrored(outcomes)} 1 ${a}`] : [])];
}

/** Whether it holds when its left and its right part are these. */
export function testOf(
  comparison: Comparison,
  valuesOf: ReturnType<typeof valueReader>,
): (left: number, right: number) => boolean {
  const { left, right, factor } = comparison;
  const [lefts, rights, outcomes] = [
    valuesOf(left, left),
    valuesOf(right, left),
    outcomesThatPass(comparison),
  ];
  return (one, other) => {
    const [a, b] = [lefts[one]!, factor * rights[other]!];
    return (outcomes & (a < b ? BELOW : a > b ? ABOVE : a === b ? EQUAL : 0)) !== 0;
  };
}
