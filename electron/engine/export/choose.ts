// Which thing an export means, when it names no more than a file.
import type { Candidate, ExportFormat } from '../../common/export.ts';
import type { ProjectSnapshot } from '../project/working/layout.ts';
import { listOffers } from './offers.ts';
import { tooManyRows } from './xlsx.ts';

/** Of a run or a dataset, or with null of the project. Else of each analysis's last finished run, the datasets and the project. */
export function candidatesOf(project: ProjectSnapshot, wanted?: string | null): Candidate[] {
  const newestFirst = project.runs.filter(({ status }) => status === 'done').reverse();
  const latest = newestFirst.filter(
    (run) => run === newestFirst.find(({ analysis }) => analysis === run.analysis),
  );
  const subjects =
    wanted === undefined ? [...[...latest, ...project.datasets].map(({ id }) => id), null] : [wanted];
  return subjects.flatMap((id) => {
    const subject = [...project.runs, ...project.datasets].find((record) => record.id === id);
    const from = subject ? `${'analysis' in subject ? 'run' : 'dataset'} "${subject.name}"` : 'project';
    return listOffers(project, id ?? undefined).map((offer) => ({ ...offer, subjectId: subject?.id, from }));
  });
}

/** The first that has the format. None if nothing has, and several if only naming a dataset can settle it. */
export function bestCandidates(
  candidates: Candidate[],
  what: string | undefined,
  format: ExportFormat,
): Candidate[] {
  // A table that is too long for a workbook is refused, and not passed over for a shorter one.
  const kind = format === 'xlsx' ? 'csv' : format;
  const fitting = candidates.filter(({ name, formats }) => formats.includes(kind) && (what ?? name) === name);
  const [first] = fitting;
  if (!first) return [];
  const rivals = fitting.filter(({ name, from }) => name === first.name && from.startsWith('dataset'));
  if (first.from.startsWith('dataset') && rivals.length > 1) return rivals;
  if (!first.formats.includes(format)) throw tooManyRows();
  return [first];
}
