import type { Command } from 'commander';
import path from 'node:path';
import { InputError } from '../../common/errors.ts';
import { exportFormatSchema, type ExportFormat, type ExportOffer } from '../../common/rpc/export.ts';
import { listOffers } from '../../engine/export/offers.ts';
import { tooManyRows } from '../../engine/export/xlsx.ts';
import { setAction } from '../action.ts';
import type { CliSession } from '../session.ts';
import { formatGrid } from '../terminal.ts';

interface Candidate extends ExportOffer {
  subjectId?: string;
  /** For people: `run "ALS 1"`. */
  from: string;
}

/** Of the run or the dataset that was named. Else of each analysis's last finished run, the datasets and the project. */
function candidatesOf(session: CliSession): Candidate[] {
  const project = session.engine.project.snapshot();
  const { run, dataset } = session.flags as Record<string, string | undefined>;
  const offered = (kind: string, subject?: { id: string; name: string }): Candidate[] => {
    const from = subject ? `${kind} "${subject.name}"` : kind;
    return listOffers(project, subject?.id).map((offer) => ({ ...offer, subjectId: subject?.id, from }));
  };
  if (run !== undefined) return offered('run', session.runNamed(run));
  if (dataset !== undefined) return offered('dataset', session.datasetNamed(dataset));
  const newestFirst = project.runs.filter(({ status }) => status === 'done').reverse();
  const latest = newestFirst.filter(
    (run) => run === newestFirst.find(({ analysis }) => analysis === run.analysis),
  );
  return [
    ...latest.flatMap((record) => offered('run', record)),
    ...project.datasets.flatMap((record) => offered('dataset', record)),
    ...offered('project'),
  ];
}

function formatOf(file: string): ExportFormat {
  const format = exportFormatSchema.safeParse(path.extname(file).slice(1).toLowerCase());
  if (format.success) return format.data;
  const endings = exportFormatSchema.options.map((ending) => `.${ending}`).join(', ');
  throw new InputError(`The ending of --out chooses the format, and must be one of ${endings}.`);
}

function formatCandidates(candidates: Candidate[]): string {
  const rows = candidates.map(({ from, name, formats, title }) => [from, name, formats.join(', '), title]);
  return formatGrid([['From', '--what', 'Formats', 'Holds'], ...rows]);
}

function choose(candidates: Candidate[], what: unknown, format: ExportFormat): Candidate {
  // A table that is too long for a workbook is refused, and not passed over for a shorter one.
  const kind = format === 'xlsx' ? 'csv' : format;
  const fitting = candidates.filter(({ name, formats }) => formats.includes(kind) && (what ?? name) === name);
  const [first] = fitting;
  if (!first) {
    const wanted = what === undefined ? 'nothing' : `no "${String(what)}"`;
    throw new InputError(
      `There is ${wanted} to export as .${format}. There is:\n${formatCandidates(candidates)}`,
    );
  }
  const rivals = fitting.filter(({ name, from }) => name === first.name && from.startsWith('dataset'));
  if (first.from.startsWith('dataset') && rivals.length > 1) {
    throw new InputError(`Choose with --dataset: ${rivals.map(({ from }) => from).join(' or ')}.`);
  }
  if (!first.formats.includes(format)) throw tooManyRows();
  return first;
}

export function addExportCommand(program: Command): void {
  const command = program
    .command('export')
    .description('Write a table, factors, a graph, a chart or a report from a project')
    .argument('<project>', 'A .weft file')
    .option(
      '-o, --out <file>',
      'The file to write; its ending chooses the format. Without it, list what there is',
    )
    .option('--what <name>', 'What to export (default: the first thing listed that has the format)')
    .option('--run <name>', 'Export from this run (default: the last that has it)')
    .option('--dataset <name>', 'Export from this dataset')
    .option('--exact', 'In CSV, put no apostrophe before text that a spreadsheet would take for a formula')
    .option('--bom', 'Begin CSV with a byte-order mark, which Excel needs for text beyond ASCII');
  command.options.find((option) => option.long === '--dataset')!.conflicts('run');

  setAction(command, async (session, source) => {
    const { out, what, exact, bom } = session.flags;
    if (out === undefined && what !== undefined)
      throw new InputError('--what needs --out, the file to write.');
    const format = typeof out === 'string' ? formatOf(out) : undefined;
    await session.openProject(source);
    const candidates = candidatesOf(session);
    if (!format) {
      const offers = candidates.map(({ from, name, title, formats }) => ({ from, name, title, formats }));
      return { result: { offers }, text: formatCandidates(candidates) };
    }
    const { subjectId, name, from } = choose(candidates, what, format);
    const { project } = session.engine;
    const { files, notices, backend } = await session.engine.perform(
      'files',
      'export.write',
      {
        project: project.snapshot(),
        projectName: project.name,
        subjectId,
        name,
        format,
        file: String(out),
        choice: session.choice,
        exact: exact === true,
        byteOrderMark: bom === true,
      },
      session.monitor,
    );
    for (const notice of notices) session.notice(notice);
    return {
      result: { what: name, files },
      text: `Wrote ${files.join(' and ')}: ${name} of the ${from}.`,
      backend,
    };
  });
}
