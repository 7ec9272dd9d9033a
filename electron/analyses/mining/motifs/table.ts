import { motifs } from '../cliques/spec.ts';
import type { RunRecord } from '../../../common/run.ts';
import type { SmallTable } from '../../../common/table.ts';
import { tableOf } from '../../../common/project/result-tables.ts';

const VERTEX_NAMES = 'abcde';

/** A finished census, with each motif as pattern text that `match` accepts. */
export function motifTable(run: RunRecord): SmallTable {
  const rows = motifs.result.parse(run.result).motifs.map(({ name, edges, ...figures }) => ({
    motif: name,
    pattern: edges.map(([a, b]) => `${VERTEX_NAMES[a]}-${VERTEX_NAMES[b]}`).join(', '),
    ...figures,
  }));
  const table = tableOf('motifs', 'Motifs', rows);
  // A mean that happens to be whole, or a column of missing z-scores, is still a column of fractions.
  const columns = table.columns.map((column, at) =>
    at > 2 ? { ...column, type: 'number' as const } : column,
  );
  return { ...table, columns };
}
