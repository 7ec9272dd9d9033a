import { Option, type Command } from 'commander';
import { existsSync } from 'node:fs';
import type { BackendChoice } from '../../common/backend/device.ts';
import { InputError, WeftError } from '../../common/errors.ts';
import type { RunRecord } from '../../common/run.ts';
import { setAction } from '../action.ts';
import { pick } from '../flag-values.ts';
import type { Answer, CliSession } from '../session.ts';
import { formatGrid } from '../terminal.ts';
import { waitingWork, type WaitingWork } from '../waiting-work.ts';
import { fitChoice } from '../../analyses/executors.ts';
import { searchOf } from '../../analyses/recommenders/best/results.ts';
import { canGoOn, goingOn } from '../../analyses/recommenders/best/suggestion.ts';
import { answerOf } from './analysis.ts';

/** What the run asked for, with whatever the flags change. */
function choiceFor({ requested }: RunRecord, { flags, choice }: CliSession): BackendChoice {
  const { threads = requested.threads, memoryLimit = requested.memoryLimit } = choice;
  const place = flags.backend === undefined && choice.backend === 'auto' ? requested : choice;
  return fitChoice({ ...place, threads, memoryLimit });
}

/** Returns the id to wait for. A search that kept its best so far is a finished run, so a new one goes on from it. */
async function queueAgain(run: RunRecord, session: CliSession): Promise<string> {
  const [{ api }, choice] = [session, choiceFor(run, session)];
  if (canGoOn(run, api.records.runs)) return (await api.runs.start([{ ...goingOn(run), choice }]))[0]!;
  await api.runs.resume({ id: run.id, choice });
  return run.id;
}

function listing(found: WaitingWork[]): Answer {
  const waiting = found.map((work) =>
    pick({ ...work }, ['file', 'changedAt', 'finishedRuns', 'interruptedRuns']),
  );
  const rows = found.map((work) =>
    [work.file, work.changedAt.slice(0, 10), work.finishedRuns, work.interruptedRuns].map(String),
  );
  const table = formatGrid([['Project', 'Left on', 'Finished runs', 'Interrupted runs'], ...rows]);
  const advice = '"weft resume PROJECT" saves its work, and with --discard deletes it.';
  return { result: { waiting }, text: found.length > 0 ? `${table}\n\n${advice}` : 'No work is waiting.' };
}

async function discard({ api }: CliSession, file: string, found: WaitingWork[]): Promise<Answer> {
  for (const { key } of found) await api.project.discard({ key });
  return { result: { discarded: found.length }, text: `Discarded the unsaved work for ${file}.` };
}

/** The last run's answer, with the text of all. */
function answerOfAll(runs: RunRecord[], session: CliSession, earlier?: Answer): Answer | undefined {
  const answers = runs.map((run) => answerOf(run, session));
  const texts = answers.map(({ text }, at) => `${runs[at]!.name}\n${text}`);
  return runs.length === 0
    ? earlier
    : { ...answers.at(-1)!, text: [earlier?.text ?? [], texts].flat().join('\n\n') };
}

async function saveWaitingWork(session: CliSession, target: string, found: WaitingWork[]): Promise<void> {
  for (const { key } of found) {
    const { hasLostData } = await session.recover(key, target);
    session.answerSoFar = answerOfAll(
      await session.api.project.unsavedResults(),
      session,
      session.answerSoFar,
    );
    await session.save();
    if (hasLostData) throw new WeftError('storage', 'Not all of the work could be recovered.');
  }
  session.notice(`Recovered the work that was left unsaved, and saved it in ${target}.`);
}

export function addResumeCommand(program: Command): void {
  const command = program
    .command('resume')
    .description('Save the work that a killed or failed command left, and finish interrupted runs')
    .argument('[project]', 'A .weft file, which is updated. Without it, list the work that is waiting')
    .option('--run <name>', 'Only this run, which may also be one that failed or was cancelled')
    .option('--save-as <file>', 'Add the waiting work to this project instead, creating it if need be')
    .addOption(
      new Option('--discard', 'Delete the waiting work, and leave the project as it is').conflicts([
        'run',
        'saveAs',
      ]),
    );
  setAction(command, async (session, file?: string) => {
    const { api, flags } = session;
    const found = await waitingWork(api, file);
    if (file === undefined) {
      if ((flags.run ?? flags.saveAs ?? flags.discard) !== undefined)
        throw new InputError('Name the project.');
      return listing(found);
    }
    if (found.length === 0 && (flags.saveAs ?? flags.discard) !== undefined)
      throw new InputError(`No work is waiting for ${file}. "weft resume" lists what there is.`);
    if (flags.discard) return discard(session, file, found);
    if (flags.seed !== undefined) session.notice('A resumed run keeps its own seed.');

    const target = String(flags.saveAs ?? file);
    if (found.length > 0) await saveWaitingWork(session, target, found);
    else if (existsSync(file)) await session.openTarget(file);
    else throw new InputError(`Could not open ${file}: there is no such file or folder.`);

    const runs =
      typeof flags.run === 'string'
        ? [await session.runNamed(flags.run)]
        : api.records.runs.filter(
            (run) =>
              run.status === 'interrupted' ||
              (searchOf(run)?.end === 'stopped' && canGoOn(run, api.records.runs)),
          );
    if (runs.length + found.length === 0) throw new InputError(`${file} has no interrupted run.`);
    if (runs.length > 0) session.monitor.cancel.throwIfCancelled();
    const finished = await session.finish(await Promise.all(runs.map((run) => queueAgain(run, session))));
    return (
      answerOfAll(finished, session, session.answerSoFar) ?? {
        result: { saved: target },
        text: `Saved ${target}.`,
      }
    );
  });
}
