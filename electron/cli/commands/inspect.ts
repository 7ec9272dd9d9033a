import { Option, type Command } from 'commander';
import type { DatasetKind, DatasetRecord } from '../../common/dataset.ts';
import { arcFacts, describeDirection, repeatedRows } from '../../common/graphs/direction.ts';
import { setAction } from '../action.ts';
import { addDataOptions, loadData } from '../data.ts';
import { formatFacts } from '../terminal.ts';

function directionFacts(graph: DatasetRecord): { shown?: object; stored?: object } {
  if (graph.kind !== 'graph') return {};
  const { directed, directionFrom } = graph;
  const arcs = arcFacts(graph);
  return {
    shown: { merged: repeatedRows(graph, directed === true), direction: describeDirection(graph), ...arcs },
    stored: { directed, directionFrom, ...arcs },
  };
}

export function addInspectCommand(program: Command): void {
  const command = program
    .command('inspect')
    .description("Report a dataset's size and how it was read. With --project, import it")
    .addOption(
      new Option('--as <kind>', 'What the data is (default: a guess)').choices(['ratings', 'graph']),
    );
  const dataKeys = addDataOptions(command);
  setAction(command, async (session, data) => {
    const dataset = await loadData(session, data, dataKeys, session.flags.as as DatasetKind | undefined);
    for (const note of dataset.report?.notes ?? []) session.notice(note);
    const { name, kind, summary, location } = dataset;
    if (location)
      return {
        result: { location },
        text: `${name} is at ${location.url}. Only Spark reads it, when a job runs.`,
      };
    const attributes = dataset.attributes
      .map((attribute) => `${attribute.name} (${attribute.owner})`)
      .join(', ');
    const { shown, stored } = directionFacts(dataset);
    const facts = { dataset: name, kind, ...summary, ...shown, ...(attributes && { attributes }) };
    return { result: { ...summary, ...stored }, text: formatFacts(facts) };
  });
}
