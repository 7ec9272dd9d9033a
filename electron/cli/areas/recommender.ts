import { resultTables } from '../../common/result-tables.ts';
import type { RunRecord } from '../../common/run.ts';
import type { CliArea } from '../area.ts';
import { formatTables } from '../terminal.ts';

/** The curve comes first, so that the final figures are what stays on the screen. */
function formatTraining(run: RunRecord): string {
  return formatTables(resultTables(run).reverse());
}

export const recommenderArea: CliArea = { analyses: { als: { format: formatTraining } } };
