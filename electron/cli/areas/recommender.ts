import { resultTables } from '../../common/result-tables.ts';
import type { RunRecord } from '../../common/run.ts';
import type { CliArea } from '../area.ts';
import { formatTables } from '../terminal.ts';

/** The curve comes first, so that the final figures are what stays on the screen. Diagnostics are for export. */
function formatTraining(run: RunRecord): string {
  const tables = resultTables(run);
  return formatTables(
    ['history', 'baselines', 'summary'].flatMap((name) => tables.filter((table) => table.name === name)),
  );
}

export const recommenderArea: CliArea = {
  analyses: { als: { format: formatTraining }, 'implicit-als': { format: formatTraining } },
};
