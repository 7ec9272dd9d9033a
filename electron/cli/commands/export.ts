import { Option, type Command } from 'commander';
import { InputError } from '../../common/errors.ts';
import { exportFormatOf, type Candidate } from '../../common/export.ts';
import { setAction } from '../action.ts';
import { idsIn } from '../parameter-flags.ts';
import { formatGrid } from '../terminal.ts';

function formatCandidates(candidates: Candidate[]): string {
  const rows = candidates.map(({ from, name, formats, title }) => [from, name, formats.join(', '), title]);
  return formatGrid([['From', '--what', 'Formats', 'Holds'], ...rows]);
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
    .addOption(new Option('--dataset <name>', 'Export from this dataset').conflicts('run'))
    .option('--exact', 'In CSV, put no apostrophe before text that a spreadsheet would take for a formula')
    .option('--bom', 'Begin CSV with a byte-order mark, which Excel needs for text beyond ASCII');

  setAction(command, async (session, source) => {
    const { api, choice, flags } = session;
    const { out, what, run, dataset } = flags as Record<string, string | undefined>;
    if (out === undefined && what !== undefined)
      throw new InputError('--what needs --out, the file to write.');
    const format = out === undefined ? undefined : exportFormatOf(out, '--out');
    await session.openProject(source);
    const [kind, named] = run === undefined ? (['dataset', dataset] as const) : (['run', run] as const);
    const subjectId = named === undefined ? undefined : await idsIn(session)(kind, named);
    if (out === undefined) {
      const candidates = await api.export.offers({ subjectId });
      const offers = candidates.map(({ from, name, title, formats }) => ({ from, name, title, formats }));
      return { result: { offers }, text: formatCandidates(candidates) };
    }
    const output = { file: out, exact: flags.exact === true, byteOrderMark: flags.bom === true };
    const written = await api.export.write({ ...output, subjectId, name: what, choice });
    if (written.rivals?.length)
      throw new InputError(`Choose with --dataset: ${written.rivals.map(({ from }) => from).join(' or ')}.`);
    if (written.rivals) {
      const wanted = what === undefined ? 'nothing' : `no "${what}"`;
      const offers = formatCandidates(await api.export.offers({ subjectId }));
      throw new InputError(`There is ${wanted} to export as .${format}. There is:\n${offers}`);
    }
    const { name, from, files, notices, backend } = written;
    for (const notice of notices) session.notice(notice);
    return {
      result: { what: name, files },
      text: `Wrote ${files.join(' and ')}: ${name} of the ${from}.`,
      backend,
    };
  });
}
