import type { Command } from 'commander';
import { runCommand } from '../../analyses/run-command.ts';
import { specOf } from '../../analyses/specs.ts';
import { directionUsed, titleOf, outcomeOf } from '../../analyses/results.ts';
import { describeSize } from '../../common/datasets/describe-size.ts';
import type { RunRecord } from '../../common/run.ts';
import { setAction } from '../action.ts';
import { pick } from '../flag-values.ts';
import type { CliSession } from '../session.ts';
import { formatGrid } from '../terminal.ts';
import { formatResult } from '../format-result.ts';

const RUN_FIELDS = [
  'name',
  'dataset',
  'analysis',
  'status',
  'note',
  'createdAt',
  'parameters',
  'result',
  'failure',
  'seconds',
];

function formatRun(run: RunRecord, file: string, session: CliSession): string {
  const facts = [
    ['Run', run.name],
    ['Title', titleOf(run)],
    ['Status', run.status],
    ['Failure', run.failure?.message],
    ['Device', run.backend?.device],
    ['Computed', directionUsed(run, session.datasetOf(run))],
    ['Command', specOf(run) ? runCommand(run, session.available, file) : undefined],
    ...run.note.split('\n').map((line, at) => [at === 0 ? 'Note' : '', line]),
  ].filter((fact): fact is string[] => Boolean(fact[1]));
  return `${formatGrid(facts)}\n\n${formatResult(run)}`.trimEnd();
}

export function addShowCommand(program: Command): void {
  const command = program
    .command('show')
    .description("List a project's datasets and runs")
    .argument('<project>', 'A .weft file')
    .option('--run <name>', 'Show only this run, in full');
  setAction(command, async (session, file) => {
    await session.openProject(file);
    const { datasets } = session.available;
    const chosen =
      typeof session.flags.run === 'string' ? await session.runNamed(session.flags.run) : undefined;
    const runs = (chosen ? [chosen] : session.available.runs).map((run) => ({
      ...run,
      dataset: datasets.find(({ id }) => id === run.datasetId)!.name,
    }));
    const result = {
      datasets: datasets.map(({ name, kind, summary, attributes }) => ({ name, kind, summary, attributes })),
      runs: runs.map((run) => ({
        ...pick(run, RUN_FIELDS),
        title: titleOf(run),
        backend: run.backend?.name,
      })),
    };
    if (session.flags.json) return { result, text: '' };
    if (chosen) return { result, text: formatRun(chosen, file, session) };
    const datasetRows = datasets.map((dataset) => [dataset.name, dataset.kind, describeSize(dataset)]);
    const runRows = runs.map((run) => [run.name, titleOf(run), run.dataset, run.status, outcomeOf(run)]);
    const text = [
      datasets.length > 0 ? formatGrid([['Dataset', 'Kind', 'Size'], ...datasetRows]) : 'No datasets.',
      runs.length > 0
        ? formatGrid([['Run', 'Title', 'Dataset', 'Status', 'Result'], ...runRows])
        : 'No runs.',
    ];
    return { result, text: text.join('\n\n') };
  });
}
