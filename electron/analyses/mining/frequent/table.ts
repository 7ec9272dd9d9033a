import { frequent } from '../match/spec.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { SmallTable } from '../../../common/table.ts';
import { patternOfEdges } from '../pattern/pattern.ts';
import { printPattern } from '../pattern/print.ts';

/** The result of a finished `frequent` run, with each pattern in the text form that `match` takes. */
export function frequentTable(run: RunRecord): Pick<SmallTable, 'columns' | 'rows'> {
  const sizes = ['vertices', 'edges', 'support'].map((name) => ({ name, type: 'integer' as const }));
  return {
    columns: [{ name: 'pattern', type: 'text' }, ...sizes],
    rows: frequent.result
      .parse(run.result)
      .patterns.map(({ labels, edges, support }) => [
        printPattern(patternOfEdges(edges, labels)),
        labels.length,
        edges.length,
        support,
      ]),
  };
}
