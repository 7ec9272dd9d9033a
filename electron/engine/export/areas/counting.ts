import { motifs } from '../../../common/descriptors/counting.ts';
import { motifTable } from '../../../common/project/motif-table.ts';
import type { RunTables } from '../run-tables.ts';

export const countingTables: RunTables = (run) => {
  if (run.analysis !== motifs.name) return [];
  const { name, title, columns, rows } = motifTable(run);
  return [{ name, title, export: (_, write) => write({ columns, batches: [rows] }) }];
};
