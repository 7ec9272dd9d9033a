import { Option, type Command } from 'commander';
import { variants } from '../../common/command-line.ts';
import type { Descriptor } from '../../common/parameters/descriptor.ts';
import { descriptorNamed } from '../../analyses/catalogue.ts';
import { formatSeconds } from '../../common/format.ts';
import { directionUsed } from '../../common/graphs/direction-used.ts';
import { resultTables } from '../../common/project/result-tables.ts';
import type { RunRecord } from '../../common/run.ts';
import { datasetIn } from '../../engine/project/contents.ts';
import { importByHand } from '../../engine/runs/spark/by-hand.ts';
import { setAction, type Answer } from '../action.ts';
import { extrasOf } from '../extras/index.ts';
import { addDataOptions, loadData } from '../data.ts';
import { addOptions } from '../flag-values.ts';
import { announceEstimate, answerWithEstimate, estimateOption } from '../memory.ts';
import {
  addParameterOptions,
  checkParameters,
  givenParameters,
  resolveParameters,
} from '../parameter-flags.ts';
import type { CliSession } from '../session.ts';
import { addJobOptions, checkForSpark, exportJobAnswer } from '../spark.ts';
import { formatTables } from '../terminal.ts';

export function formatResult(run: RunRecord, session: CliSession): string {
  const dataset = session.engine.project.contents.datasets.find(({ id }) => id === run.datasetId)!;
  const { format } = extrasOf(run.analysis);
  if (run.status !== 'done') return formatTables(resultTables(run));
  return format?.(run, dataset) ?? (formatTables(resultTables(run)) || 'Nothing was found.');
}

export function answerOf(run: RunRecord, session: CliSession): Answer {
  const { backend, seconds } = run as Required<RunRecord>;
  const passedOver = backend.passedOver.map(({ name, reason }) => ` Not on ${name}: ${reason}.`).join('');
  const time = `${formatSeconds(seconds.compute)} after ${formatSeconds(session.loadSeconds + seconds.load)} of loading`;
  const leftToCpu = backend.leftToCpu ? ` Left to the CPU: ${backend.leftToCpu.join('; ')}.` : '';
  const direction = directionUsed(run, datasetIn(session.engine.project.contents, run.datasetId));
  for (const note of backend.notes ?? []) session.notice(note);
  session.notice(
    `Computed in ${time}, on ${backend.device}${backend.name === 'webgpu' ? ' through WebGPU' : ''}${direction ? `, ${direction}` : ''}.${leftToCpu}${passedOver}`,
  );
  const text = session.flags.json ? '' : formatResult(run, session);
  return { result: run.result, text, backend: backend.name, seconds };
}

/** Turns `als DATA --implicit` into `implicit-als DATA`, before any flag is read. */
export function withVariantChosen(words: string[]): string[] {
  const named = words.findIndex((word) => !word.startsWith('-'));
  const variant = variants.find(({ command, flag }) => command === words[named] && words.includes(flag));
  return variant ? words.with(named, variant.analysis).filter((word) => word !== variant.flag) : words;
}

export function addAnalysisCommand(program: Command, descriptor: Descriptor): void {
  const extras = extrasOf(descriptor.name);
  const command = program.command(descriptor.name).description(descriptor.summary);
  for (const { analysis, flag } of variants.filter((variant) => variant.command === descriptor.name)) {
    const help = `${descriptorNamed(analysis).summary}. With this, --help lists the parameters for that`;
    addOptions(command, 'Parameters', [new Option(flag, help)]);
  }
  addParameterOptions(command, descriptor);
  addOptions(command, 'Output', [...(extras.options ?? []), estimateOption()]);
  addJobOptions(command, descriptor);
  const dataKeys = addDataOptions(command, descriptor.datasetKind);

  setAction(command, async (session, data) => {
    const typed = givenParameters(descriptor, session.flags);
    const given = (await extras.before?.(typed, session)) ?? typed;
    checkParameters(descriptor, given, session.flags);
    checkForSpark(descriptor, given, data, session);
    const dataset = await loadData(session, data, dataKeys, descriptor.datasetKind);
    const parameters = await resolveParameters(descriptor, given, dataset, session);
    const request = { datasetId: dataset.id, analysis: descriptor.name, parameters };
    if (session.flags.estimate) return answerWithEstimate(session, request);
    announceEstimate(session);
    const { exportJob, importResult } = session.flags;
    if (typeof exportJob === 'string') return exportJobAnswer(session, request, exportJob);
    const run =
      typeof importResult === 'string'
        ? await importByHand(session.engine, request, importResult, session.monitor)
        : (await session.run([request]))[0]!;
    const answer = answerOf(run, session);
    if (!extras.after) return answer;
    session.answerSoFar = answer;
    const more = await extras.after(run, session);
    const text = [answer.text, more?.text].filter(Boolean).join('\n\n');
    return { ...answer, result: { ...run.result, ...more?.result }, text };
  });
}
