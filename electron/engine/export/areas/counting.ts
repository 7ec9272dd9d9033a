import { motifs } from '../../../analyses/mining/cliques/spec.ts';
import { motifTable } from '../../../analyses/mining/motifs/table.ts';
import type { RunTables } from '../run-tables.ts';

export const countingTables: RunTables = (run) => {
  if (run.analysis !== motifs.name) return [];
  const { name, title, columns, rows } = motifTable(run);
  return [{ name, title, export: (_, write) => write({ columns, batches: [rows] }) }];
};
