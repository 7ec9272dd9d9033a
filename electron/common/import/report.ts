import { z } from 'zod';
import { formatCount } from '../format.ts';

/** Counts are complete, but a finding lists no more lines than this. */
export const LISTED_LINES = 100;

/** The rows of one file that met the same fate for the same reason. */
const findingSchema = z.object({
  file: z.string(),
  /** `merged` rows are stored, and count as one with an earlier row. `kept` rows are in use, with a remark. */
  outcome: z.enum(['skipped', 'merged', 'kept']),
  /** A stable code, such as `bad-value`. */
  reason: z.string(),
  message: z.string(),
  count: z.int().positive(),
  /** From 1. They number rows in a workbook or a Parquet file. */
  lines: z.array(z.int()),
  /** The text at fault on the first of the lines. */
  example: z.string().optional(),
});
export type Finding = z.infer<typeof findingSchema>;

export const importReportSchema = z.object({
  findings: z.array(findingSchema),
  /** One sentence on the kind, the roles and the direction. */
  reading: z.string().optional(),
  /** How the file was read, guesses included. */
  notes: z.array(z.string()),
  /** What the user should check. */
  warnings: z.array(z.string()),
});
export type ImportReport = z.infer<typeof importReportSchema>;

/** Blank lines, comments and the zeros of a matrix are counted, but no data is lost with them. */
export function isRoutine({ reason }: Finding): boolean {
  return reason === 'blank' || reason === 'comment' || reason === 'zero-entry';
}

/** "4, 9–12 and 30 more" */
export function describeLines({ lines, count }: Finding, most = LISTED_LINES): string {
  const shown = lines.slice(0, most);
  const runs: [number, number][] = [];
  for (const line of shown) {
    const run = runs.at(-1);
    if (run && line - run[1] <= 1) run[1] = line;
    else runs.push([line, line]);
  }
  const listed = runs.map(([first, last]) => (first === last ? first : `${first}–${last}`)).join(', ');
  return count > shown.length ? `${listed} and ${formatCount(count - shown.length)} more` : listed;
}

/** The reading, the warnings and the findings as sentences, for a terminal. */
export function reportNotices(report: ImportReport): string[] {
  const findings = report.findings
    .filter((finding) => !isRoutine(finding))
    .map((finding) => {
      const { file, outcome, count, message, example } = finding;
      const s = count === 1 ? '' : 's';
      const instance = example === undefined ? '' : `, such as ${JSON.stringify(example)}`;
      return `${file}: ${formatCount(count)} row${s} ${outcome} (line${s} ${describeLines(finding, 10)}): ${message}${instance}.`;
    });
  return [...(report.reading ? [report.reading] : []), ...report.warnings, ...findings];
}
