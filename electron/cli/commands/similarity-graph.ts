import { Option, type Command } from 'commander';
import { similarityOptionsSchema } from '../../analyses/recommenders/questions/similarity-graph.ts';
import { setAction } from '../action.ts';
import { optionsOf } from '../data.ts';
import { addOutputOptions, graphAnswer, requireOutput } from '../derived-graphs.ts';
import { addOptions, parseFlags } from '../flag-values.ts';
import { chooseModel, modelOptions } from '../recommend/choose-model.ts';

export function addSimilarityGraphCommand(program: Command): void {
  const command = program
    .command('similarity-graph')
    .description('Turn a trained model into a graph of similar items')
    .argument('<project>', 'A .weft file');
  addOptions(command, 'Parameters', optionsOf(similarityOptionsSchema));
  addOptions(command, 'The model', modelOptions());
  addOptions(command, 'Output', [
    new Option('--project <file>', 'Add the graph to this project, which may be the same'),
  ]);
  addOutputOptions(command);
  setAction(command, async (session, file) => {
    const { flags, api, choice } = session;
    const [options, output] = [parseFlags(similarityOptionsSchema, flags), requireOutput(session)];
    if (typeof flags.project === 'string') await session.openTarget(flags.project);
    api.wakeDevice(choice);
    await session.openProject(file);
    const { id: runId } = await chooseModel(session, file);
    const { record, backend } = await api.explorer.similarityGraph({ ...output, runId, choice, options });
    return { ...(await graphAnswer(session, record)), backend };
  });
}
