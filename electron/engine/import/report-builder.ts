import { LISTED_LINES, type Finding, type ImportReport } from '../../common/import/report.ts';

const reasons = {
  blank: ['skipped', 'blank'],
  comment: ['skipped', 'a comment'],
  title: ['skipped', 'text above the data'],
  'repeated-header': ['skipped', 'the header again'],
  totals: ['skipped', 'totals below the data'],
  'too-few-fields': ['skipped', 'too few fields'],
  'too-many-fields': ['skipped', 'more fields than there are columns'],
  'missing-id': ['skipped', 'an id is empty'],
  'missing-value': ['skipped', 'the rating is empty'],
  'bad-value': ['skipped', 'the rating is not a finite number'],
  unrated: ['skipped', 'the value means "not rated"'],
  malformed: ['skipped', 'not valid in this format'],
  'out-of-range': ['skipped', 'a vertex number is outside the declared range'],
  'zero-entry': ['skipped', 'a zero of a dense matrix'],
  hyperedge: ['skipped', 'a hyperedge'],
  'unknown-id': ['skipped', 'the id does not occur in the data'],
  'self-loop': ['kept', 'a self-loop, which only PageRank and the totals count'],
  'repeated-pair': ['merged', 'the user has rated the item before; by default the last rating counts'],
  'repeated-edge': ['merged', 'an earlier edge joins the same vertices, in either direction'],
  'repeated-arc': ['merged', 'an earlier arc has the same source and target'],
  'repeated-id': ['merged', 'the id was listed before; the later values count'],
  'bad-weight': ['kept', 'the weight is empty or not a finite number, so 1 is used'],
  'bad-time': ['kept', 'the time is empty or unreadable, so the row has none'],
  'short-row': ['kept', 'the last fields are missing'],
  'spaces-for-tabs': ['kept', 'spaces stand in place of tabs'],
  'open-quote': ['kept', 'a quote is never closed, so it is read as text'],
  'many-lines': ['kept', 'a quoted field runs over several lines'],
  'unlisted-vertex': ['kept', 'an end of the edge is not among the listed vertices'],
} as const satisfies Record<string, [Finding['outcome'], string]>;
export type Reason = keyof typeof reasons;

/** A piece of the user's file, short enough for a message. */
export function excerpt(text: string): string {
  return text.length > 80 ? `${text.slice(0, 79)}…` : text;
}

export function quoted(text: string): string {
  return JSON.stringify(excerpt(text));
}

/** Adds what happens to one file to the report of the whole import. */
export class ReportBuilder {
  readonly file: string;
  readonly report: ImportReport;
  readonly #findings = new Map<Reason, Finding>();

  constructor(file: string, report: ImportReport = { findings: [], notes: [], warnings: [] }) {
    this.file = file;
    this.report = report;
  }

  add(reason: Reason, line: number, example?: string): void {
    let finding = this.#findings.get(reason);
    if (!finding) {
      const [outcome, message] = reasons[reason];
      finding = { file: this.file, outcome, reason, message, count: 0, lines: [] };
      if (example) finding.example = excerpt(example);
      this.#findings.set(reason, finding);
      this.report.findings.push(finding);
    }
    if (finding.count++ < LISTED_LINES) finding.lines.push(line);
  }

  /** For rows that were counted elsewhere, of which `lines` are the first. */
  addAll(reason: Reason, count: number, lines: number[]): void {
    for (const line of lines) this.add(reason, line);
    if (count > 0) this.#findings.get(reason)!.count = count;
  }

  /** `how` is from `describeReading`. */
  readAs(how: string): void {
    this.report.reading = `${this.file} was read as ${how}.`;
  }

  note(text: string): void {
    this.#addOnce(this.report.notes, text);
  }

  warn(text: string): void {
    this.#addOnce(this.report.warnings, text);
  }

  #addOnce(list: string[], text: string): void {
    const sentence = `${this.file}: ${text}`;
    if (!list.includes(sentence)) list.push(sentence);
  }
}
