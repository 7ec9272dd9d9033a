import type { Domain, StringTable } from '../../common/dataset.ts';
import { quoted, type ReportBuilder } from './report-builder.ts';

/** A slip that runs through a file shows in its first ids, and checking all would slow a large import. */
const CHECKED_IDS = 20_000;

/** What is left of an id without its case, the form of its accents, odd spaces or a last ".0" or ".". */
function folded(id: string): string {
  return id
    .normalize('NFKC')
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .trim()
    .replace(/(?<=.)\.0?$/, '');
}

/** Ids are kept as typed, so two spellings of one are two ids. That is seldom meant. */
export function warnOfLookAlikes(domain: Domain, ids: StringTable, report: ReportBuilder): void {
  const seen = new Map<string, string>();
  for (const id of ids.slice(0, Math.min(ids.length, CHECKED_IDS))) {
    const twin = seen.get(folded(id));
    if (twin !== undefined)
      return report.warn(
        `the ${domain} ${quoted(twin)} and ${quoted(id)} look alike, but are spelled differently, so they stay apart.`,
      );
    seen.set(folded(id), id);
  }
}
