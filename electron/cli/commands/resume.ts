import type { Command } from 'commander';
import { existsSync } from 'node:fs';
import type { BackendChoice } from '../../common/backend/device.ts';
import { InputError } from '../../common/errors.ts';
import type { RunRecord } from '../../common/run.ts';
import { realTarget } from '../../engine/project/file/replace-file.ts';
import { Project } from '../../engine/project/project.ts';
import { findAbandonedWork } from '../../engine/project/working/folders.ts';
import { setAction } from '../action.ts';
import type { CliSession } from '../session.ts';
import { answerOf } from './analysis.ts';

/** What the run asked for, with whatever the flags change. */
function choiceFor({ requested }: RunRecord, { flags, choice }: CliSession): BackendChoice {
  const { threads = requested.threads, memoryLimit = requested.memoryLimit } = choice;
  const place = flags.backend === undefined && choice.backend === 'auto' ? requested : choice;
  return { ...place, threads, memoryLimit: place.backend === 'spark' ? undefined : memoryLimit };
}

export function addResumeCommand(program: Command): void {
  const command = program
    .command('resume')
    .description("Finish a project's interrupted runs, each from its last checkpoint")
    .argument('<project>', 'A .weft file, which is updated')
    .option('--run <name>', 'Only this run, which may also be one that failed or was cancelled');
  setAction(command, async (session, file) => {
    const { engine, flags, workingRoot } = session;
    if (flags.seed !== undefined) session.notice('A resumed run keeps its own seed.');
    const killed = findAbandonedWork(workingRoot).find(
      (work) => work.file && realTarget(work.file) === realTarget(file),
    );
    if (!killed && !existsSync(file))
      throw new InputError(`Could not open ${file}: there is no such file or folder.`);
    await session.openTarget(file, killed && (() => Project.recover(workingRoot, killed.key)));
    if (killed) {
      await session.save();
      session.notice('Recovered the work of a command that was killed.');
    }

    const runs =
      typeof flags.run === 'string'
        ? [session.runNamed(flags.run)]
        : engine.project.contents.runs.filter(({ status }) => status === 'interrupted');
    if (runs.length === 0) throw new InputError(`${file} has no interrupted run.`);
    session.monitor.cancel.throwIfCancelled();
    for (const run of runs) engine.runs.resume(run.id, choiceFor(run, session));
    const finished = await session.finish(runs.map(({ id }) => id));
    const answers = finished.map((run) => answerOf(run, session));
    return {
      ...answers.at(-1)!,
      text: answers.map(({ text }, at) => `${finished[at]!.name}\n${text}`).join('\n\n'),
    };
  });
}
