import type { Command } from 'commander';
import { setAction } from '../action.ts';
import { addDataOptions, loadData } from '../data.ts';
import { addOutputOptions, keepGraph, requireOutput } from '../derived-graphs.ts';

export function addRatingsGraphCommand(program: Command): void {
  const command = program.command('ratings-graph').description('Turn ratings into a typed user-item graph');
  addOutputOptions(command);
  const dataKeys = addDataOptions(command, 'ratings');
  setAction(command, async (session, data) => {
    const { name } = requireOutput(session);
    const { id } = await loadData(session, data, dataKeys, 'ratings');
    const request = { project: session.engine.project.snapshot(), datasetId: id, name };
    return keepGraph(
      session,
      await session.engine.perform('files', 'explorer.ratingsGraph', request, session.monitor),
    );
  });
}
