import type { Command } from 'commander';
import { setAction } from '../action.ts';
import { addDataOptions, loadData } from '../data.ts';
import { addOutputOptions, graphAnswer, requireOutput } from '../derived-graphs.ts';

export function addRatingsGraphCommand(program: Command): void {
  const command = program.command('ratings-graph').description('Turn ratings into a typed user-item graph');
  addOutputOptions(command);
  const dataKeys = addDataOptions(command, 'ratings');
  setAction(command, async (session, data) => {
    const output = requireOutput(session);
    const { id } = await loadData(session, data, dataKeys, 'ratings');
    return graphAnswer(session, await session.api.explorer.ratingsGraph({ ...output, datasetId: id }));
  });
}
