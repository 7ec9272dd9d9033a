import { cliques, motifs } from '../../analyses/mining/cliques/spec.ts';
import { motifTable } from '../../analyses/mining/motifs/table.ts';
import { tableOf } from '../../common/project/result-tables.ts';
import type { RunRecord } from '../../common/run.ts';
import { formatTable } from '../terminal.ts';
import type { ExtrasByAnalysis } from './extras.ts';

function formatCliques(run: RunRecord): string {
  const rows = Object.entries(cliques.result.parse(run.result).counts).map(([size, count]) => ({
    size: Number(size),
    count,
  }));
  const table = formatTable(tableOf('counts', 'Counts', rows));
  const { size, maxSize } = cliques.parameters.parse(run.parameters);
  const largest = rows.findLast(({ count }) => count !== '0')?.size;
  // A bound that was reached leaves open whether there are larger cliques.
  if (size !== undefined || largest === undefined || largest === maxSize) return table;
  return `${table}\n\nThe largest clique has ${largest} vertices.`;
}

function formatMotifs(run: RunRecord): string {
  const { randomGraphs } = motifs.parameters.parse(run.parameters);
  const notes = [
    'Counts are induced: each is the number of vertex sets with exactly these edges.',
    ...(randomGraphs
      ? [`Mean, deviation and z are against ${randomGraphs} random graphs with the same degrees.`]
      : []),
  ];
  return `${formatTable(motifTable(run))}\n\n${notes.join('\n')}`;
}

export const countingExtras: ExtrasByAnalysis = {
  [cliques.name]: { format: formatCliques },
  [motifs.name]: { format: formatMotifs },
};
