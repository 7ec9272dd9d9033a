import {
  edgeName,
  type Part,
  type PatternConditions,
} from '../../../electron/analyses/mining/pattern/conditions.ts';
import type { Pattern } from '../../../electron/analyses/mining/pattern/pattern.ts';
import type { ColumnInfo } from '../../../electron/common/conditions/columns.ts';
import type { Condition, Test } from '../../../electron/common/conditions/grammar.ts';
import { capitalised } from '../../../electron/common/format.ts';

const verbs: Record<Test, string> = {
  '>=': 'is at least',
  '<=': 'is at most',
  '>': 'is over',
  '<': 'is under',
  '=': 'is',
  '!=': 'is not',
  '~': 'contains',
  'is missing': 'is missing',
  'is present': 'is present',
};

function nounOf({ key, title }: ColumnInfo): string {
  return key.includes('attribute/') ? title : title.toLowerCase();
}

function times(factor: number): string {
  return factor === 1 ? '' : `${factor} times `;
}

/** A sentence for each condition, and one for time. `within` is the window as it was typed. */
export function explainConditions(
  { vertices, edges }: Pattern,
  { everyEdge, own, comparisons, inOrder }: PatternConditions,
  within?: number | string,
): string[] {
  function nameOf({ of, at }: Part): string {
    if (of === 'vertices') return vertices[at]!.name;
    const { from, to, directed, absent } = edges[at]!;
    return `${absent ? 'the absent ' : ''}${edgeName(at)} (${vertices[from]!.name}${directed ? '→' : '–'}${vertices[to]!.name})`;
  }
  function clause(owner: string, { column, test, values, other }: Condition): string {
    const right = other
      ? `${times(other.factor)}its ${nounOf(other.column)}`
      : values.join(test === '!=' ? ' nor ' : ' or ');
    return `the ${nounOf(column)} of ${owner} ${verbs[test]} ${right}`.trim();
  }
  const order = edges.flatMap(({ absent }, at) => (absent ? [] : edgeName(at))).join(', then ');
  const clauses = [
    ...everyEdge.map((condition) => clause('every edge', condition)),
    ...(['vertices', 'rows'] as const).flatMap((of) =>
      own[of].flatMap((conditions, at) =>
        conditions.map((condition) => clause(nameOf({ of, at }), condition)),
      ),
    ),
    ...comparisons.map(
      ({ left, right, test, factor }) =>
        `the ${nounOf(left.column)} of ${nameOf(left)} ${verbs[test]} ${times(factor)}the ${nounOf(right.column)} of ${nameOf(right)}`,
    ),
    ...(inOrder ? [`each edge is later than the one before: ${order}`] : []),
    ...(within === undefined ? [] : [`the last edge comes at most ${within} after the first`]),
  ];
  return clauses.map((text) => `${capitalised(text)}.`);
}
