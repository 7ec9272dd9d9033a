import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import { InputError } from '../../common/errors.ts';
import type { RunRecord } from '../../common/run.ts';
import { setAction } from '../action.ts';
import { addOptions } from '../flag-values.ts';
import { chooseModel, modelOptions } from '../recommend/choose-model.ts';
import { answerOf } from './analysis.ts';

export function addRefitCommand(program: Command): void {
  const command = program
    .command('refit')
    .description('Train a model again on all its data, as a new run of the project')
    .argument('<project>', 'A .weft file, which is updated');
  addOptions(command, 'The model', modelOptions());
  setAction(command, async (session, file) => {
    session.api.wakeDevice(session.choice);
    if (session.flags.seed !== undefined) throw new InputError('A refit keeps the seed of its run.');
    if (!existsSync(file)) throw new InputError(`Could not open ${file}: there is no such file or folder.`);
    await session.openTarget(file);
    const { id: runId } = await chooseModel(session, file);
    const id = await session.api.model.refit({ runId, choice: session.choice });
    const [run] = (await session.finish([id])) as [RunRecord];
    session.notice(`${run.name}: ${run.note}`);
    return answerOf(run, session);
  });
}
