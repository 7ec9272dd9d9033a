import type { Command } from 'commander';
import { CancelFlag } from '../common/cancel-flag.ts';
import { CancelledError, toFailure } from '../common/errors.ts';
import { addCommonOptions, backendChoiceOf } from './common-options.ts';
import { flagsOf } from './flag-values.ts';
import { keepInputs } from './keep-inputs.ts';
import { CliSession, type Answer } from './session.ts';
import { sparkSettingsOf } from './spark.ts';
import { printOut } from './terminal.ts';
import { reminderOfForgotten } from './waiting-work.ts';

/** Returns the function that stops listening. A second signal ends the process at once. */
function onInterrupt(stop: () => void): () => void {
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  const forget = (): void => signals.forEach((signal) => process.off(signal, listener));
  const listener = (): void => {
    forget();
    stop();
  };
  for (const signal of signals) process.on(signal, listener);
  return forget;
}

/** Gives a command the common options, and runs `act` with its arguments. The project is saved if `act` returns, or finished a run. */
export function setAction(
  command: Command,
  act: (session: CliSession, ...values: string[]) => Promise<Answer>,
): void {
  addCommonOptions(command);
  command.action(async () => {
    const flags = flagsOf(command);
    keepInputs(command, flags);
    const cancel = new CancelFlag();
    const [choice, spark] = [backendChoiceOf(flags), sparkSettingsOf(flags)];
    const session = new CliSession(flags, choice, cancel);
    const forget = onInterrupt(() => {
      cancel.cancel();
      // It is refused only once the engine has closed, and so has no runs.
      session.api.runs.interrupt().catch(() => undefined);
    });
    const began = performance.now();
    const textOf = ({ result, text, backend = 'cpu', seconds }: Answer): string => {
      const load = session.loadSeconds + (seconds?.load ?? 0);
      const compute = seconds?.compute ?? Math.max(0, (performance.now() - began) / 1000 - load);
      return session.flags.json ? JSON.stringify({ result, backend, seconds: { load, compute } }) : text;
    };
    let printed: string | undefined;
    try {
      await session.api.spark.use(spark);
      session.notice(await reminderOfForgotten(session.api));
      printed = textOf(await act(session, ...command.processedArgs));
      await session.save();
      if (session.hasStoppedSearch) throw new CancelledError();
    } catch (error) {
      if (session.answerSoFar && toFailure(error).code === 'storage') printed ??= textOf(session.answerSoFar);
      await session.saveFinishedRuns();
      throw error;
    } finally {
      // Even if the save failed: the answer may have taken hours.
      await session.close().finally(() => printed === undefined || printOut(printed));
      forget();
    }
  });
}
